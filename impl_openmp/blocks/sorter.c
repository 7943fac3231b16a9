#include "blocks/sorter.h"

/* One stable pass. It leaves in `ends` where each bucket ends. */
static void distribute(const ordering *order, range *r, digit by, int64_t *ends) {
    count_digits(order, r->now.keys, r->count, by, ends);
    int64_t start = 0;
    for (int bucket = 0; bucket < 1 << by.bits; bucket++) {
        const int64_t size = ends[bucket];
        ends[bucket] = start;
        start += size;
    }
    scatter_records(order, destination(r), r->now, r->count, by, ends);
    r->now = destination(r);
}

/* Sorts each stretch whose keys agree from bit `shift` up. */
static void sort_ties(const ordering *order, const range *r, int shift) {
    for (int64_t first = 0; first < r->count;) {
        const char *keys = r->now.keys;
        first +=
            find_neighbours(order, keys + first * order->key_size, r->count - first, shift, true);
        const int64_t end =
            first + 1 +
            find_neighbours(order, keys + first * order->key_size, r->count - first, shift, false);
        sort_alone(order, part_of(order, r, first, end), r->count);
        first = end;
    }
}

static void sort_in_cache(const ordering *order, range r, digit differing) {
    const int most_bits = digit_bits(r.count);
    int64_t passes = divide_up(bit_width(r.count) + SORT_SPARE_BITS, most_bits);
    /* One more pass is cheaper than looking for ties. */
    if (differing.bits <= (passes + 1) * most_bits) passes = divide_up(differing.bits, most_bits);
    const digit sorted = highest(differing, passes * most_bits);
    int64_t ends[MAX_BUCKETS];
    for (digit rest = sorted; passes > 0; passes--) {
        const digit by = {rest.shift, (int)divide_up(rest.bits, passes)};
        distribute(order, &r, by, ends);
        rest = highest(rest, rest.bits - by.bits);
    }
    bring_home(order, &r);
    if (sorted.bits < differing.bits) sort_ties(order, &r, sorted.shift);
}

void sort_alone(const ordering *order, range r, int64_t cached) {
    if (r.count <= SORT_BY_RANK) {
        if (r.count > 1) {
            sort_by_rank(order, destination(&r), r.now, r.count);
            r.now = destination(&r);
        }
        bring_home(order, &r);
        return;
    }
    const digit differing = differing_bits(take_census(order, r.now.keys, r.count));
    if (r.count <= cached || differing.bits <= SORT_DIGIT_BITS) {
        sort_in_cache(order, r, differing);
        return;
    }
    const digit by = highest(differing, partition_bits(r.count));
    int64_t ends[MAX_BUCKETS];
    distribute(order, &r, by, ends);
    for (int bucket = 0; bucket < 1 << by.bits; bucket++) {
        sort_alone(order, bucket_of(order, &r, ends, bucket), cached);
    }
}
