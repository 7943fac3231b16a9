/* hash: the function of <seam/hash.h>, whose constants the host defines. It is a wrapping sum of
 * one term per word, so it is a plain reduction, with only 32-bit multiplies in its loop. */
#include "params/hash.h"
typedef hash_params params;
#include "blocks/sum.cl"

INLINE ulong hash_round(ulong z, uint multiplier) {
    return rotate(z ^ (z & UINT_MAX) * multiplier, 32UL);
}

INLINE ulong part_at(const task *t, long part) {
    const bool is_complex = t->input.format.parts == 2;
    const long offset = locate(t->frame.input.lines, part >> is_complex) + (part & is_complex);
    return canonical_bits(t->input.format, bits_at(t->input, offset));
}

/* Parts past the end read the last one again and then count as zeros, so that nothing branches. */
INLINE partial element(const task *t, long i, long stop) {
    const int size = t->input.format.size, per_word = 8 / size;
    ulong word = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        if (k >= per_word) break;
        const long part = i * per_word + k;
        const ulong bits = part_at(t, min(part, t->params.parts - 1));
        word |= part < t->params.parts ? bits << 8 * size * k : 0;
    }
    return hash_round(hash_round(hash_round(word + (i + 1) * STEP, ROUND_1), ROUND_2), ROUND_3);
}

INLINE ulong mix_bits(ulong z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
    return z ^ z >> 31;
}

INLINE void finish(const task *t, partial sum) {
    store_bits(t->output, 0, mix_bits(mix_bits(t->params.header + STEP) + sum));
}

#include "blocks/reduce_passes.cl"
