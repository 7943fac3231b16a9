/* hash: the function of <seam/hash.h>, whose constants the host defines. It is a wrapping sum of
 * one term per word, so it is a plain reduction, with only 32-bit multiplies in its loop. */
typedef ulong params; /* the digest of type and shape */
#include "blocks/sum.cl"

INLINE ulong hash_round(ulong z, uint multiplier) {
    return rotate(z ^ (z & UINT_MAX) * multiplier, 32UL);
}

INLINE ulong term(const task *t, long index, long offset) {
    const ulong word = canonical_bits(t->input.format, bits_at(t->input, offset));
    return hash_round(hash_round(hash_round(word + (index + 1) * STEP, ROUND_1), ROUND_2), ROUND_3);
}

INLINE partial element(const task *t, long i) {
    const long offset = locate(t->frame.input.lines, i);
    if (t->input.format.parts == 1) return term(t, i, offset);
    return term(t, 2 * i, offset) + term(t, 2 * i + 1, offset + 1);
}

INLINE ulong mix_bits(ulong z) {
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9UL;
    z = (z ^ z >> 27) * 0x94D049BB133111EBUL;
    return z ^ z >> 31;
}

INLINE void finish(const task *t, partial sum) {
    store_bits(t->output, 0, mix_bits(mix_bits(t->params + STEP) + sum));
}

#include "blocks/reduce_passes.cl"
