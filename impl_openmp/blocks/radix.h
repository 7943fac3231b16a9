/* The steps of a stable radix sort. Records keep their bits as they move: a key's place in the
 * order is worked out afresh, in vectors, each time that one of its digits is needed. */
#ifndef OPENMP_RADIX_H
#define OPENMP_RADIX_H

#include "blocks/simd.h"

#include <seam/tensor.h>

enum { MAX_BUCKETS = 1 << SORT_DIGIT_BITS };

/* Maps each key to its ordinal: an unsigned integer of its width that sorts as the call asks. */
typedef struct ordering {
    int64_t key_size;
    int64_t value_size; /* 0 without values */
    const struct ordinal_kernels *kernels;
    bool invertible; /* a record is an integer key alone, so it is its ordinal ^ flip */
    uint64_t flip;
    uint64_t infinity;    /* a greater magnitude goes last, as a NaN */
    uint64_t merged_zero; /* the bits of -0 if the zeros tie, else 0 */
} ordering;

typedef struct records {
    char *keys;
    char *values; /* unused if there are none */
} records;

/* A field of an ordinal's bits. */
typedef struct digit {
    int shift;
    int bits;
} digit;

/* The bits that are set in any, and in all, of some ordinals, and whether any is out of order. */
typedef struct bit_census {
    uint64_t any;
    uint64_t all;
    bool unsorted;
} bit_census;

ordering ordering_of(const seam_call *call) PER_LEVEL(ordering_of);

/* For signed integer keys with 64-bit values. */
ordering greatest_first(int64_t key_size) PER_LEVEL(greatest_first);

static inline records records_from(const ordering *order, records start, int64_t index) {
    return (records){start.keys + index * order->key_size,
                     start.values + index * order->value_size};
}

/* `count` is not 0. */
bit_census take_census(const ordering *order, const void *keys, int64_t count)
    PER_LEVEL(take_census);

/* Sets counts[d] to the number of keys whose digit is d. */
void count_digits(const ordering *order, const void *keys, int64_t count, digit by, int64_t *counts)
    PER_LEVEL(count_digits);

/* Moves each record to position next[its digit]++ of `to`. */
void scatter_records(const ordering *order, records to, records from, int64_t count, digit by,
                     int64_t *next) PER_LEVEL(scatter_records);

/* Writes `count` times the key with this ordinal, for an invertible ordering. */
void fill_keys(const ordering *order, void *keys, int64_t count, uint64_t ordinal)
    PER_LEVEL(fill_keys);

/* Sorts up to SORT_BY_RANK records by counting, for each, those that go before it. */
void sort_by_rank(const ordering *order, records to, records from, int64_t count)
    PER_LEVEL(sort_by_rank);

/* The first position from which the next ordinal differs (or, if `tied`, does not differ) in the
 * bits from `shift` up; count - 1 if there is none. */
int64_t find_neighbours(const ordering *order, const void *keys, int64_t count, int shift,
                        bool tied) PER_LEVEL(find_neighbours);

#endif
