/* Converts 8- and 16-bit elements to and from 32 bits, so that kernels need not know them. */
#ifndef OPENMP_WIDEN_H
#define OPENMP_WIDEN_H

#include "blocks/simd.h"

#include <seam/tensor.h>

typedef void converter(void *to, const void *from, int64_t count);

/* Each of these gives NULL for a type of 32 bits or more. */

/* To the same number, as seam_accumulator(type). */
converter *value_widener(seam_type type) PER_LEVEL(value_widener);

/* The same for integers, but a 16-bit float keeps its bits, in the upper half of the word. */
converter *bits_widener(seam_type type) PER_LEVEL(bits_widener);

/* The inverse of value_widener(type). An integer wraps, and a float is rounded to the nearest. */
converter *value_narrower(seam_type type) PER_LEVEL(value_narrower);

/* The bits of a real floating type's +infinity. A greater magnitude is a NaN. */
static inline uint64_t infinity_bits(seam_type type) {
    if (type == SEAM_F16) return 0x7C00;
    if (type == SEAM_BF16) return 0x7F80;
    return type == SEAM_F32 ? 0x7F800000 : UINT64_C(0x7FF0000000000000);
}

#endif
