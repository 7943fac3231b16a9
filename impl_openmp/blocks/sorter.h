/* Sorting by one thread, and the bookkeeping that it shares with sorting by a team. */
#ifndef OPENMP_SORTER_H
#define OPENMP_SORTER_H

#include "blocks/radix.h"
#include "launch.h"

/* Some records, which go back and forth between `home` and `spare` and end at home. */
typedef struct range {
    records now; /* either of those, or the input */
    records home;
    records spare;
    int64_t count;
} range;

/* Ranges of more than `cached` records are partitioned first. */
void sort_alone(const ordering *order, range r, int64_t cached) PER_LEVEL(sort_alone);

static inline range part_of(const ordering *order, const range *whole, int64_t first, int64_t end) {
    return (range){records_from(order, whole->now, first), records_from(order, whole->home, first),
                   records_from(order, whole->spare, first), end - first};
}

static inline records destination(const range *r) {
    return r->now.keys == r->home.keys ? r->spare : r->home;
}

static inline void bring_home(const ordering *order, range *r) {
    if (r->now.keys == r->home.keys) return;
    memcpy(r->home.keys, r->now.keys, r->count * order->key_size);
    memcpy(r->home.values, r->now.values, r->count * order->value_size);
    r->now = r->home;
}

/* The bits from the lowest to the highest in which any two keys differ; none if they are sorted. */
static inline digit differing_bits(bit_census census) {
    const uint64_t differing = census.unsorted ? census.any & ~census.all : 0;
    const int shift = differing == 0 ? 0 : __builtin_ctzll(differing);
    return (digit){shift, bit_width(differing) - shift};
}

static inline digit highest(digit field, int64_t bits) {
    const int taken = (int)least(field.bits, bits);
    return (digit){field.shift + field.bits - taken, taken};
}

/* Fewer buckets for fewer keys, so that counting them up stays the smaller part. */
static inline int digit_bits(int64_t count) {
    return (int)least(SORT_DIGIT_BITS, most(4, bit_width(count) - 2));
}

static inline int partition_bits(int64_t count) { return digit_bits(2 * count / SORT_BUCKET); }

static inline range bucket_of(const ordering *order, const range *r, const int64_t *ends,
                              int bucket) {
    return part_of(order, r, bucket == 0 ? 0 : ends[bucket - 1], ends[bucket]);
}

#endif
