/* softmax's kernels for one type. Define what blocks/rescaling.inc needs; the type's UNSIGNED
 * word, LARGEST value and FRACTION_BITS; the TERMS of the series that make it accurate; and the
 * UNDERFLOW of exp. */

#include "blocks/rescaling.inc"

#define BITS NAMED(bits)
typedef UNSIGNED BITS __attribute__((vector_size(VECTOR_BYTES)));

SPECIALISED VECTOR NAMED(greater)(VECTOR a, VECTOR b) {
    return (VECTOR)greater_reals((raw_vector)a, (raw_vector)b, sizeof(REAL));
}

/* exp(x) for x <= 0, as 2^n * exp(r) with |r| <= ln(2) / 2. The series is scaled up until the last
 * step, so that adding n to its exponent cannot underflow. */
SPECIALISED VECTOR NAMED(exp)(VECTOR x) {
    static const double inverse_factorials[] = {
        1,         1,          1. / 2,      1. / 6,       1. / 24,       1. / 120,      1. / 720,
        1. / 5040, 1. / 40320, 1. / 362880, 1. / 3628800, 1. / 39916800, 1. / 479001600};
    /* ln(2) in two parts, of which the first is short enough for exact multiples. */
    const REAL ln2_high = 0x1.62e4p-1;
    const REAL ln2_low = (REAL)1.4286068203094172e-6;
    /* Adding this rounds to an integer, which is left in the lowest bits. */
    const REAL rounder = (REAL)(INT64_C(3) << (FRACTION_BITS - 1));
    const VECTOR rounded = x * (REAL)M_LOG2E + rounder;
    const VECTOR n = rounded - rounder;
    const VECTOR r = x - n * ln2_high - n * ln2_low;
    VECTOR series = NAMED(splat)((REAL)(inverse_factorials[TERMS] * 0x1p64));
#pragma GCC unroll 12
    for (int k = TERMS - 1; k >= 0; k--)
        series = series * r + (REAL)(inverse_factorials[k] * 0x1p64);
    const MASK scaled = (MASK)((BITS)series + ((BITS)rounded << FRACTION_BITS));
    return (VECTOR)(scaled & ~(x < UNDERFLOW)) * (REAL)0x1p-64;
}

/* The center stays finite, so that a stretch of -inf sums to 0 and not to NaN. */
static void NAMED(measure)(const rescaling *op, const block *part, statistics *measured) {
    const block b = *part;
    const bool keeps_exponentials = b.whole && !op->is_log;
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR greatest =
            NAMED(fold_group)(&b, group, NAMED(splat)(-INFINITY), NAMED(greater));
        NAMED(put)(&b, measured->center, group, NAMED(greater)(greatest, NAMED(splat)(-LARGEST)));
    }
    prefetcher ahead = spread_over(b.ahead, b.groups * b.vectors);
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR center = NAMED(get)(&b, measured->center, group);
        VECTOR sum = {0};
        for (int64_t i = 0; i < b.vectors; i++) {
            const VECTOR exponential = NAMED(exp)(NAMED(load)(&b, b.from, group, i) - center);
            prefetch_first(&ahead);
            if (keeps_exponentials) NAMED(keep)(&b, group, i, exponential);
            sum += exponential;
        }
        NAMED(put)(&b, measured->spread, group, NAMED(over_line)(&b, sum, NAMED(add)));
    }
}

static void NAMED(rescale)(const rescaling *op, const block *part, const statistics *finished) {
    const block b = *part;
    prefetcher ahead = spread_over(b.whole ? (lookahead){0} : b.ahead, b.groups * b.vectors);
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR center = NAMED(get)(&b, finished->center, group);
        const VECTOR by = NAMED(get)(&b, finished->spread, group);
        if (op->is_log) {
            for (int64_t i = 0; i < b.vectors; i++) {
                prefetch_first(&ahead);
                NAMED(emit)(&b, group, i, NAMED(load)(&b, b.from, group, i) - center - by);
            }
        } else if (b.whole) {
            for (int64_t i = 0; i < b.vectors; i++) {
                NAMED(emit)(&b, group, i, NAMED(load)(&b, b.work, group, i) * by);
            }
        } else {
            for (int64_t i = 0; i < b.vectors; i++) {
                prefetch_first(&ahead);
                NAMED(emit)
                (&b, group, i, NAMED(exp)(NAMED(load)(&b, b.from, group, i) - center) * by);
            }
        }
    }
}

#undef UNDERFLOW
#undef TERMS
#undef FRACTION_BITS
#undef LARGEST
#undef UNSIGNED
#undef BITS
#undef MASK
#undef VECTOR
#undef LANES
#undef WORD
#undef REAL
#undef SUFFIX
