/* One step of a scan: an element, or a vector of them, whose `heads` go back to the seed.
 * scan_step() gives the results through each element, and moves `carry` past them.
 * results_before() gives those of an exclusive scan. */
#include "accumulator.cl"

#if ALONG == 1
INLINE acc results_before(const task *t, acc through, uint heads, acc carry) {
    return heads != 0 ? seed(t) : carry;
}

INLINE acc scan_step(const task *t, acc x, uint heads, acc *carry) {
    return *carry = combine(t, results_before(t, x, heads, *carry), x);
}
#else
/* Whether each element has a head bit among the `count` places that end with its own. */
INLINE mask head_within(words heads, int count) {
    const words through = (words)(1, 3, 7, 15, 31, 63, 127, 255);
    return (heads & (through - (through >> count))) != (word)0;
}

INLINE acc results_before(const task *t, acc through, uint heads, acc carry) {
    acc before = through.s00123456;
    before.s0 = carry.s0;
    return head_within((word)heads, 1) ? seed(t) : before;
}

/* The next carry is worked out apart, which keeps a slow shuffle out of the loop's chain. */
INLINE acc scan_step(const task *t, acc x, uint heads, acc *carry) {
    const acc start = *carry;
    const words bits = (word)heads, first = 1;
    x = combine(t, head_within(bits | first, 1) ? neutral(t) : x.s00123456, x);
    x = combine(t, head_within(bits | first, 2) ? neutral(t) : x.s01012345, x);
    x = combine(t, head_within(bits | first, 4) ? neutral(t) : x.s01230123, x);
    *carry = combine(t, bits != (word)0 ? seed(t) : start, x.s77777777);
    return combine(t, head_within(bits, 8) ? seed(t) : start, x);
}
#endif
