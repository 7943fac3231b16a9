/* equal: a reduction of whether any parts differ. It compares bits, so one branch-free loop
 * serves every type; only a tolerance calls for arithmetic. */
#include "params/equal.h"
typedef equal_params params;
#include "blocks/number.cl"
#include "blocks/words.cl"

typedef uint partial;

INLINE partial identity(const task *t) { return 0; }
INLINE partial join(const task *t, partial a, partial b) { return a | b; }
INLINE bool commutes(const task *t) { return true; }

INLINE bool differ(const task *t, long a, long b) {
    const format f = t->input.format;
    const word x = bits_at(t->input, a), y = bits_at(t->side_input, b);
    const word magnitudes = magnitude(f, all_ones(f)), infinity = f.infinity;
    const bool both_nan = infinity != 0 && min(x & magnitudes, y & magnitudes) > infinity;
    const bool same = x == y || both_nan || ((x | y) & magnitudes) == 0;
    if (!t->params.tolerant) return !same;
    const real gap = fabs(real_at(t->input, a) - real_at(t->side_input, b));
    return !(same | (gap < real_from_bits(t->params.atol)));
}

INLINE partial element(const task *t, long i, long stop) {
    const long a = locate(t->frame.input.lines, i), b = locate(t->frame.side_input.lines, i);
    return differ(t, a, b) | (t->input.format.parts == 2 && differ(t, a + 1, b + 1));
}

INLINE void finish(const task *t, partial differences) {
    store_bits(t->output, 0, differences == 0);
}

#include "blocks/reduce_passes.cl"
