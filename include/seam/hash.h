/* The pieces of the reference's structural hash, for implementations that match it bit for bit.
 *
 *   hash = seam_hash_finish(seam_hash_header(tensor), sum over i of seam_hash_term(i, word[i]))
 *
 * The sum wraps at 64 bits, so it can be taken in any order. The words are the elements in
 * row-major order, packed into 64 bits from the low end, with zeros to fill the last word. A
 * complex element is its real part and then its imaginary part. Either zero of a floating type
 * counts as no bits set, and any NaN as all of them.
 */
#ifndef SEAM_HASH_H
#define SEAM_HASH_H

#include <seam/tensor.h>

#define SEAM_HASH_STEP UINT64_C(0x9E3779B97F4A7C15)
/* Even, which makes each round a bijection: one changed element always changes the hash. */
#define SEAM_HASH_ROUND_1 UINT32_C(0xB5297A4E)
#define SEAM_HASH_ROUND_2 UINT32_C(0xD3A2646E)
#define SEAM_HASH_ROUND_3 UINT32_C(0x8DA6B346)

#ifdef __CUDACC__
#define SEAM_HASH_FUNCTION static inline __host__ __device__
#else
#define SEAM_HASH_FUNCTION static inline
#endif

/* Multiplies 32 by 32 bits only, which every vector unit and GPU does in one instruction. */
SEAM_HASH_FUNCTION uint64_t seam_hash_round(uint64_t z, uint32_t multiplier) {
    z ^= (z & UINT32_MAX) * multiplier;
    return z << 32 | z >> 32;
}

SEAM_HASH_FUNCTION uint64_t seam_hash_term(uint64_t index, uint64_t word) {
    uint64_t z = word + (index + 1) * SEAM_HASH_STEP;
    z = seam_hash_round(z, SEAM_HASH_ROUND_1);
    z = seam_hash_round(z, SEAM_HASH_ROUND_2);
    return seam_hash_round(z, SEAM_HASH_ROUND_3);
}

/* SplitMix64's output function, applied to `header` and then again with `sum` added. */
SEAM_HASH_FUNCTION uint64_t seam_hash_finish(uint64_t header, uint64_t sum) {
    uint64_t z = header;
    for (int pass = 0; pass < 2; pass++) {
        z += pass == 0 ? SEAM_HASH_STEP : sum;
        z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
        z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
        z ^= z >> 31;
    }
    return z;
}

/* Digests type and shape. */
static inline uint64_t seam_hash_header(const DLTensor *tensor) {
    uint64_t header = seam_hash_finish(tensor->dtype.code, tensor->dtype.bits);
    header = seam_hash_finish(header, (uint64_t)tensor->ndim);
    for (int axis = 0; axis < tensor->ndim; axis++) {
        header = seam_hash_finish(header, (uint64_t)tensor->shape[axis]);
    }
    return header;
}

#endif
