/* The sign of a short sum of products, with no rounding at all. */
#ifndef SEAM_REFERENCE_EXACT_H
#define SEAM_REFERENCE_EXACT_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the references need a long double that holds any int64_t");

/* Adds `term` to a sum held as parts that do not overlap, smallest first (Shewchuk, 1997). */
static inline int expansion_add(long double *parts, int count, long double term) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        const long double sum = term + parts[i], taken = sum - term;
        const long double lost = (term - (sum - taken)) + (parts[i] - taken);
        if (lost != 0) parts[kept++] = lost;
        term = sum;
    }
    if (term != 0) parts[kept++] = term;
    return kept;
}

/* Whether the sum of factors[i] * counts[i] is below 0. Each count is below 2^31. */
static inline bool exact_dot_is_negative(const long double factors[3], const int64_t counts[3]) {
    long double parts[6];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        /* Halves of at most 32 bits, whose products with a count are exact (Dekker, 1971). */
        const long double spread = factors[i] * (0x1p32L + 1);
        const long double high = spread - (spread - factors[i]), low = factors[i] - high;
        count = expansion_add(parts, count, high * (long double)counts[i]);
        if (low != 0) count = expansion_add(parts, count, low * (long double)counts[i]);
    }
    return count > 0 && parts[count - 1] < 0;
}

#endif
