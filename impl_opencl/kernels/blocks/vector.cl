/* Sums eight elements at a time, for a CPU, whose compiler cannot vectorise a scan by itself.
 * The host defines VECTOR and MASK, as eight accumulators and eight integers of their width, only
 * for a specialised sum into a dense line. */
#ifdef VECTOR
#include "accumulator.cl"

INLINE VECTOR load_eight(const task *t, long i) {
    const bool as_stored = t->input.format.size == sizeof(acc) && t->input.step == 1 &&
                           !t->params.truth && !t->params.replaces_nan;
    if (as_stored) return vload8(0, (global const acc *)t->input.start + i);
    return (VECTOR)(load_input(t, i), load_input(t, i + 1), load_input(t, i + 2),
                    load_input(t, i + 3), load_input(t, i + 4), load_input(t, i + 5),
                    load_input(t, i + 6), load_input(t, i + 7));
}

/* Whether each element has a head bit among the `count` places that end with its own. */
INLINE MASK head_within(uint heads, int count) {
    const MASK through = (MASK)(1, 3, 7, 15, 31, 63, 127, 255);
    return ((MASK)(heads) & (through - (through >> count))) != 0;
}

/* The running sums of elements i to i + 7, from `carry`, going back to the seed at each head.
 * The next carry is worked out apart, which keeps a slow shuffle out of the loop's chain. */
INLINE VECTOR sum_eight(const task *t, long i, uint heads, VECTOR *carry) {
    const VECTOR zero = 0, restart = seed(t), start = *carry;
    VECTOR x = load_eight(t, i);
    x += head_within(heads | 1, 1) ? zero : x.s00123456;
    x += head_within(heads | 1, 2) ? zero : x.s01012345;
    x += head_within(heads | 1, 4) ? zero : x.s01230123;
    const MASK restarts = head_within(heads, 8);
    *carry = x.s77777777 + (restarts.s77777777 ? restart : start);
    return x + (restarts ? restart : start);
}

/* Stores elements i to i + 7 of a scan. */
INLINE void scan_eight(const task *t, long i, uint heads, VECTOR *carry) {
    const acc start = (*carry).s0;
    const VECTOR through = sum_eight(t, i, heads, carry);
    VECTOR before = through.s00123456;
    before.s0 = start;
    before = head_within(heads, 1) ? (VECTOR)(seed(t)) : before;
    vstore8(t->params.exclusive ? before : through, 0, (global acc *)t->output.start + i);
}
#endif
