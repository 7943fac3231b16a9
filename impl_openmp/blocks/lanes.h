/* What crosses the lanes of a vector, for elements of any size. With a constant size, each of these
 * is one or two instructions. */
#ifndef OPENMP_LANES_H
#define OPENMP_LANES_H

#include "blocks/simd.h"

/* Shuffles are cheap within a part of 16 bytes. A vector has one part or two. */
enum { PART_BYTES = 16, PARTS = VECTOR_BYTES / PART_BYTES };

typedef uint8_t byte_vector __attribute__((vector_size(VECTOR_BYTES)));

SPECIALISED byte_vector byte_numbers(void) {
#if VECTOR_BYTES == 16
    return (byte_vector){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
#else
    return (byte_vector){0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                         16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};
#endif
}

/* `sources` counts through the bytes of `a` and then those of `b`. */
SPECIALISED raw_vector pick_bytes(raw_vector a, raw_vector b, byte_vector sources) {
#ifdef __clang__
    byte_vector picked = sources;
#pragma GCC unroll 32
    for (int i = 0; i < VECTOR_BYTES; i++) {
        picked[i] = ((byte_vector)(sources[i] < VECTOR_BYTES ? a : b))[sources[i] % VECTOR_BYTES];
    }
    return (raw_vector)picked;
#else
    return (raw_vector)__builtin_shuffle((byte_vector)a, (byte_vector)b, sources);
#endif
}

/* In each part, alternates the elements of the lower or the upper halves of `a` and `b`. Elements
 * as large as a part alternate across the whole vector. */
SPECIALISED raw_vector zip(raw_vector a, raw_vector b, uint8_t size, bool upper) {
    const uint8_t group = size < PART_BYTES ? PART_BYTES : VECTOR_BYTES;
    const uint8_t pair = 2 * size;
    const uint8_t skipped = upper ? group / 2 : 0;
    const byte_vector at = byte_numbers();
    return pick_bytes(a, b,
                      at / group * group + skipped + at % group / pair * size + at % size +
                          at / size % 2 * VECTOR_BYTES);
}

/* A vector whose parts lie `apart` bytes from each other. */
SPECIALISED raw_vector load_parts(const char *from, int64_t apart) {
#ifdef __AVX2__
    typedef long long part __attribute__((vector_size(PART_BYTES), aligned(1)));
    const part low = *(const part *)from;
    const part high = *(const part *)(from + apart);
#if defined(__clang__) || __GNUC__ >= 12
    return __builtin_shufflevector(low, high, 0, 1, 2, 3);
#else
    return (raw_vector){low[0], low[1], high[0], high[1]};
#endif
#else
    (void)apart;
    return load_raw(from);
#endif
}

static inline bool any_bit(raw_vector x) {
#ifdef __AVX2__
    return !__builtin_ia32_ptestz256(x, x);
#else
    return (x[0] | x[1]) != 0;
#endif
}

/* One bit for each byte of the result of a comparison. */
static inline uint64_t true_bytes(raw_vector mask) {
#ifdef __AVX2__
    typedef char chars __attribute__((vector_size(VECTOR_BYTES)));
    return (uint32_t)__builtin_ia32_pmovmskb256((chars)mask);
#else
    /* Each byte keeps its own bit, and the product sums the eight in its top byte. */
    const byte_vector own = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    const raw_vector bits = mask & (raw_vector)own;
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    return (uint64_t)bits[0] * ones >> 56 | (uint64_t)bits[1] * ones >> 56 << 8;
#endif
}

/* The greater of each pair of signed lanes. GCC would compare and blend. */
SPECIALISED raw_vector greater_lanes(raw_vector a, raw_vector b, int size) {
    typedef int16_t shorts __attribute__((vector_size(VECTOR_BYTES)));
    typedef int32_t ints __attribute__((vector_size(VECTOR_BYTES)));
#if defined(__AVX2__) && !defined(__clang__)
    if (size == 2) return (raw_vector)__builtin_ia32_pmaxsw256((shorts)a, (shorts)b);
    if (size == 4) return (raw_vector)__builtin_ia32_pmaxsd256((ints)a, (ints)b);
#endif
    const raw_vector greater = size == 2   ? (raw_vector)((shorts)a > (shorts)b)
                               : size == 4 ? (raw_vector)((ints)a > (ints)b)
                                           : (raw_vector)(a > b);
    return (greater & a) | (~greater & b);
}

/* The same for floats. Where either is NaN, it gives `b`. */
SPECIALISED raw_vector greater_reals(raw_vector a, raw_vector b, int size) {
    typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
    typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
#ifdef __AVX2__
    return size == 4 ? (raw_vector)__builtin_ia32_maxps256((floats)a, (floats)b)
                     : (raw_vector)__builtin_ia32_maxpd256((doubles)a, (doubles)b);
#else
    const raw_vector greater =
        size == 4 ? (raw_vector)((floats)a > (floats)b) : (raw_vector)((doubles)a > (doubles)b);
    return (greater & a) | (~greater & b);
#endif
}

#endif
