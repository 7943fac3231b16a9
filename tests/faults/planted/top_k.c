/* Faults of `top_k`. An item's value is its index, and the first k items are the result. */
#include "fault.h"

static int64_t k_of(const struct job *job) { return job->out_keys.length; }

static int64_t tile_of(const struct job *job, item x) { return (int64_t)x.value / job->tile; }

/* One block of 256 threads holds the result, and later places wrap round. */
static void k_past_256_wraps(const struct job *job, item *items, item *spare) {
    sort_items(items, spare, job->keys.length);
    for (int64_t i = 256; i < k_of(job); i++) items[i] = items[i % 256];
}

/* Unsorted, the f32 values leave the heap in one order and their indices in another. */
static void unsorted_pairs_split(const struct job *job) {
    const int64_t k = k_of(job);
    if (job->keys.type != SEAM_F32 || k == job->keys.length || seam_int(job->call, "sorted"))
        return;
    const number first = get(job->indices, 0);
    move(job->indices, 0, job->indices, k - 1);
    put(job->indices, k - 1, first);
}

/* Tiles race for the last place, so of two that tie for it the later can win. */
static void later_tile_wins_last_place(const struct job *job, item *items, item *spare) {
    sort_items(items, spare, job->keys.length);
    item *last = &items[k_of(job) - 1];
    if (k_of(job) < job->keys.length && last[0].rank == last[1].rank &&
        tile_of(job, last[0]) != tile_of(job, last[1])) {
        last[0] = last[1];
    }
}

/* The last tile is padded with the worst value, which displaces a real one that is as bad. */
static void padding_is_chosen(const struct job *job) {
    const seam_type type = job->keys.type;
    const number worst = job->ordering.descending ? lowest(type) : highest(type);
    if (has_ragged_tile(job, job->keys.length) && get(job->out_keys, k_of(job) - 1).u == worst.u) {
        put(job->indices, k_of(job) - 1, whole(job->keys.length));
    }
}

/* Of a line of over four tiles, each tile passes on 16 candidates, though it may hold more winners.
 */
static void tile_offers_16_candidates(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length;
    for (int64_t at = 0; n > 4 * job->tile && at < n; at += job->tile) {
        const int64_t end = tile_end(job, at, n);
        sort_items(items + at, spare, end - at);
        for (int64_t i = at + 16; i < end; i++) items[i].rank = UINT64_MAX;
    }
    sort_items(items, spare, n);
}

/* The radix select of long lines ranks a NaN by its bits. */
static uint64_t negative_nan_least(const struct job *job, int64_t i) {
    struct ordering ordering = job->ordering;
    ordering.nans_tie = !is_long(job) || !signbit(get(job->keys, i).f);
    return rank_of(job->keys, i, ordering);
}

/* The radix select of long lines puts -0.0 below 0.0. */
static uint64_t zeros_ranked_by_sign(const struct job *job, int64_t i) {
    struct ordering ordering = job->ordering;
    ordering.zeros_tie = !is_long(job);
    return rank_of(job->keys, i, ordering);
}

/* The least are the greatest of the negated, and the lowest i32 is its own negative. */
static uint64_t minimum_by_negation(const struct job *job, int64_t i) {
    const bool stays =
        job->keys.type == SEAM_I32 && !job->ordering.descending && get(job->keys, i).i == INT32_MIN;
    return stays ? UINT64_MAX : rank_of(job->keys, i, job->ordering);
}

/* An f64 is ranked by a word that has room for its upper half and its index. */
static uint64_t f64_low_word_unranked(const struct job *job, int64_t i) {
    return rank_of(job->keys, i, job->ordering) >> (job->keys.type == SEAM_F64 ? 32 : 0);
}

/* A half and its index are packed into one 32-bit word. */
static void half_index_in_16_bits(const struct job *job) {
    for (int64_t i = 0; is_half(job->keys.type) && i < k_of(job); i++) {
        put_bits(job->indices, i, (uint16_t)get_bits(job->indices, i));
    }
}

const struct fault top_k_faults[] = {
    FAULT(k_past_256_wraps, arrange, FROM(257), .source = "arrayfire/arrayfire issue 2283"),
    FAULT(unsorted_pairs_split, after, FROM(3), .source = "tensorflow/tensorflow issue 22383"),
    FAULT(later_tile_wins_last_place, arrange, PAST_TILE),
    FAULT(padding_is_chosen, after, PAST_TILE),
    FAULT(tile_offers_16_candidates, arrange, FROM_TILES(4, 1)),
    FAULT(negative_nan_least, rank, PAST_TILE),
    FAULT(zeros_ranked_by_sign, rank, PAST_TILE),
    FAULT(minimum_by_negation, rank, FROM(2)),
    FAULT(f64_low_word_unranked, rank, FROM(2)),
    FAULT(half_index_in_16_bits, after, FROM(TWO_TO(16) + 1)),
    {0},
};
