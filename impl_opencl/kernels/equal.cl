/* equal: a reduction that counts the parts that differ. It compares bits, so one branch-free loop
 * serves every type; only a tolerance calls for arithmetic. */
#include "params/equal.h"
typedef equal_params params;
#include "blocks/number.cl"
#include "blocks/sum.cl"

INLINE bool differ(const task *t, long a, long b) {
    const format f = t->input.format;
    const bool same =
        canonical_bits(f, bits_at(t->input, a)) == canonical_bits(f, bits_at(t->side_input, b));
    if (!t->params.tolerant) return !same;
    const real gap = fabs(real_at(t->input, a) - real_at(t->side_input, b));
    return !(same | (gap < real_from_bits(t->params.atol)));
}

INLINE partial element(const task *t, long i) {
    const long a = locate(t->frame.input.lines, i), b = locate(t->frame.side_input.lines, i);
    return differ(t, a, b) | (t->input.format.parts == 2 && differ(t, a + 1, b + 1));
}

INLINE void finish(const task *t, partial differences) {
    store_bits(t->output, 0, differences == 0);
}

#include "blocks/reduce_passes.cl"
