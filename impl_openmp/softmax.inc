/* softmax's kernels for one type. Define what blocks/rescaling.inc needs; the type's UNSIGNED word,
 * LARGEST value and FRACTION_BITS; and the UNDERFLOW below which exp is 0. */

#include "blocks/rescaling.inc"

#define BITS NAMED(bits)
typedef UNSIGNED BITS __attribute__((vector_size(VECTOR_BYTES)));

SPECIALISED VECTOR NAMED(greater)(VECTOR a, VECTOR b) {
    return (VECTOR)greater_reals((raw_vector)a, (raw_vector)b, sizeof(REAL));
}

#define EACH _Pragma("GCC unroll 4") for (int j = 0; j < count; j++)

/* BOOST * exp(x - center) for `count` of a group's vectors, in step, since each step waits for the
 * one before. It is 2^n * exp(r), where n is an integer and r is small. */
SPECIALISED void NAMED(exponentials)(VECTOR results[], const block *b, int64_t group, int64_t first,
                                     VECTOR center, int count) {
    const int degree = sizeof NAMED(series) / sizeof(double) - 1;
    /* ln(2) in two parts, of which the first is short enough for exact multiples. */
    const REAL ln2_high = 0x1.62e4p-1;
    const REAL ln2_low = (REAL)1.4286068203094172e-6;
    /* Adding this rounds to an integer, which is left in the lowest bits. */
    const REAL rounder = (REAL)(INT64_C(3) << (FRACTION_BITS - 1));
    VECTOR r[TOGETHER], n[TOGETHER], series[TOGETHER];
    MASK vanishes[TOGETHER];
    EACH r[j] = NAMED(load)(b, b->from, group, first + j) - center;
    EACH vanishes[j] = r[j] < UNDERFLOW;
    EACH n[j] = r[j] * (REAL)M_LOG2E + rounder;
    EACH r[j] = r[j] - (n[j] - rounder) * ln2_high - (n[j] - rounder) * ln2_low;
    EACH series[j] = NAMED(splat)((REAL)(NAMED(series)[degree] * BOOST));
#pragma GCC unroll 12
    for (int k = degree - 1; k >= 0; k--) {
        EACH series[j] = series[j] * r[j] + (REAL)(NAMED(series)[k] * BOOST);
    }
    EACH {
        const MASK scaled = (MASK)((BITS)series[j] + ((BITS)n[j] << FRACTION_BITS));
        results[j] = (VECTOR)(scaled & ~vanishes[j]);
    }
}

SPECIALISED VECTOR NAMED(sum_exponentials)(const block *b, int64_t group, int64_t first,
                                           VECTOR center, bool keeps, prefetcher *ahead,
                                           int count) {
    VECTOR results[TOGETHER];
    NAMED(exponentials)(results, b, group, first, center, count);
    EACH prefetch_first(ahead);
    EACH if (keeps) NAMED(keep)(b, group, first + j, results[j]);
    EACH if (j > 0) results[0] += results[j];
    return results[0];
}

SPECIALISED void NAMED(emit_exponentials)(const block *b, int64_t group, int64_t first,
                                          VECTOR center, VECTOR by, prefetcher *ahead, int count) {
    VECTOR results[TOGETHER];
    NAMED(exponentials)(results, b, group, first, center, count);
    EACH prefetch_first(ahead);
    EACH NAMED(emit)(b, group, first + j, results[j] * by);
}

/* The center stays finite, so that a stretch of -inf sums to 0 and not to NaN. */
static void NAMED(measure)(const rescaling *op, const block *part, statistics *measured) {
    const block b = *part;
    const bool keeps = b.whole && !op->is_log;
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR greatest =
            NAMED(fold_group)(&b, group, NAMED(splat)(-INFINITY), NAMED(greater));
        NAMED(put)(&b, measured->center, group, NAMED(greater)(greatest, NAMED(splat)(-LARGEST)));
    }
    prefetcher ahead = spread_over(b.ahead, b.groups * b.vectors);
    for (int64_t group = 0; group < b.groups; group++) {
        const VECTOR center = NAMED(get)(&b, measured->center, group);
        VECTOR sum = {0};
        int64_t i = 0;
        for (; i + TOGETHER <= b.vectors; i += TOGETHER) {
            sum += NAMED(sum_exponentials)(&b, group, i, center, keeps, &ahead, TOGETHER);
        }
        for (; i < b.vectors; i++)
            sum += NAMED(sum_exponentials)(&b, group, i, center, keeps, &ahead, 1);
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
            int64_t i = 0;
            for (; i + TOGETHER <= b.vectors; i += TOGETHER) {
                NAMED(emit_exponentials)(&b, group, i, center, by, &ahead, TOGETHER);
            }
            for (; i < b.vectors; i++)
                NAMED(emit_exponentials)(&b, group, i, center, by, &ahead, 1);
        }
    }
}

#undef EACH
#undef UNDERFLOW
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
