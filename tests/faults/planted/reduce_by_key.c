#include "fault.h"

#include <float.h>

static void drop_last_run(const struct job *job) {
    put(job->count, 0, whole(get(job->count, 0).i - 1));
}

/* The map from value to 0 or 1 is applied on the second pass too. */
static number count_mapped_twice(const struct job *job, number partial) {
    return job->fold.combine == SEAM_COUNT ? whole(partial.u != 0) : partial;
}

/* The last key too is compared with the next, so its run closes only if that memory differs. */
static void key_read_past_end(const struct job *job) {
    const int64_t n = job->keys.length;
    if (n > 0 && is_contiguous(job->keys) && !plain_starts_run(job, n)) drop_last_run(job);
}

/* The carry is added to a partition's first item, though a new run starts there. */
static number carry_lands_in_new_run(const struct job *job, int64_t begin, int64_t end) {
    if (job->fold.combine == SEAM_COUNT && begin > 0 && begin % job->tile == 0) {
        for (begin--; begin > 0 && !plain_starts_run(job, begin);) begin--;
    }
    return plain_fold(job, begin, end);
}

static bool empty_count_unwritten(struct job *job) { return job->keys.length == 0; }

/* A plain max has no test for NaN, so the seed survives. */
static number maximum_ignores_nan(const struct job *job, number x) {
    const bool plain_max = job->in.type == SEAM_F32 && job->fold.combine == SEAM_MAX;
    return plain_max && isnan(x.f) ? job->identity : plain_lift(job, x);
}

/* The second round calls the operator as (next, current). */
static number second_round_swapped(const struct job *job, number total, number partial) {
    return combine(job, partial, total);
}

/* The last tile is padded with the key 0, and a real run of zeros is dropped with the padding. */
static void keys_padded_with_zeros(const struct job *job) {
    const int64_t n = job->keys.length;
    if (has_ragged_tile(job, n) && get_bits(job->keys, n - 1) == 0) drop_last_run(job);
}

/* The key before the first is taken to be -1, so a first run of -1 never starts. */
static bool minus_one_as_sentinel(struct job *job) {
    const int64_t n = job->keys.length;
    if (n == 0 || get_bits(job->keys, 0) != all_bits(job->keys.type)) return false;
    const int64_t skipped = run_end(job, 0);
    job->keys = slice(job->keys, skipped, n);
    job->in = slice(job->in, skipped, n);
    return false;
}

/* Runs that cross tiles are finished with fmin, which drops a NaN. */
static number merge_drops_nan(const struct job *job, number partial) {
    return job->fold.combine == SEAM_MIN && is_nan(job->in.type, partial) ? job->identity : partial;
}

static bool keys_compared_in_32_bits(const struct job *job, int64_t i) {
    return (uint32_t)get_bits(job->keys, i - 1) != (uint32_t)get_bits(job->keys, i);
}

static bool keys_compared_as_doubles(const struct job *job, int64_t i) {
    const line keys = job->keys;
    return to_double(keys.type, get(keys, i - 1)) != to_double(keys.type, get(keys, i));
}

/* The fix-up joins neighbouring tiles only, so a run over three loses its start. */
static number run_over_three_tiles(const struct job *job, int64_t begin, int64_t end) {
    return plain_fold(job, larger(begin, ((end - 1) / job->tile - 1) * job->tile), end);
}

/* A full tile whose first and last keys agree is taken for one run, as if the keys were sorted. */
static bool keys_assumed_sorted(const struct job *job, int64_t i) {
    if (!plain_starts_run(job, i)) return false;
    const int64_t first = i - i % job->tile, last = first + job->tile - 1;
    return i == first || last >= job->keys.length ||
           get_bits(job->keys, first) != get_bits(job->keys, last);
}

static void run_count_in_16_bits(const struct job *job) {
    put(job->count, 0, narrowed(SEAM_U16, get(job->count, 0)));
}

/* Partial counts are floats, which stop counting at 2^24. */
static number counts_in_f32(const struct job *job, number total, number partial) {
    if (job->fold.combine != SEAM_COUNT) return combine(job, total, partial);
    return whole((int64_t)((float)total.i + (float)partial.i));
}

/* The switch on the type falls through from u8 to a case that cannot take it. */
static bool u8_extreme_refused(struct job *job) {
    const bool extreme = job->fold.combine == SEAM_MIN || job->fold.combine == SEAM_MAX;
    return fail_if(job->in.type == SEAM_U8 && extreme, job);
}

/* The kernel for rows of values keeps one tile of runs, and leaves the rest at zero. */
static void runs_of_rows_past_one_tile(const struct job *job) {
    if (job->line_count < 2 || job->axis != 0) return;
    for (int64_t run = job->tile; run < get(job->count, 0).i; run++) put(job->out, run, whole(0));
}

/* The error term of a compensated sum is shared by all runs, and an infinity makes it NaN. */
static number compensation_shared_by_runs(const struct job *job, int64_t begin, int64_t end) {
    static bool spoiled;
    const number total = plain_fold(job, begin, end);
    if (job->in.type != SEAM_F32 || job->fold.combine != SEAM_SUM) return total;
    if (begin > 0 && spoiled) return real(NAN);
    spoiled = !isfinite(total.f);
    return total;
}

/* A run of nothing but NaNs returns the seed. */
static number run_of_nans_gives_seed(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool seeded = job->in.type == SEAM_F64 && job->fold.combine == SEAM_MIN &&
                        job->fold.nan == SEAM_NAN_SKIP_UNLESS_ALL;
    return seeded && isnan(total.f) ? real(DBL_MAX) : total;
}

/* The last lane of a full last tile closes the run before it, or its own, but not both. */
static void last_lane_closes_one_run(const struct job *job) {
    const int64_t n = job->keys.length;
    if (n > 0 && n % job->tile == 0 && plain_starts_run(job, n - 1)) drop_last_run(job);
}

/* The buffer of carries is indexed by two batch axes, and rank 4 has three. */
static number carries_lack_third_batch_axis(const struct job *job, int64_t begin, int64_t end) {
    const DLTensor *values = &job->call->inputs[1];
    const int64_t edge = tile_end(job, begin, end);
    if (values->ndim < 4 || edge == end) return plain_fold(job, begin, end);
    const int64_t indexed = job->line_count / values->shape[job->axis == 0];
    struct job other = *job;
    other.in = line_of(values, job->axis, job->line_index % indexed);
    return fold_range(job, plain_fold(&other, begin, edge), edge, end);
}

/* For `all`, a tile that lies wholly inside a run passes the carry on and adds nothing to it. */
static number all_skips_inner_tiles(const struct job *job, int64_t begin, int64_t end) {
    const int64_t edge = tile_end(job, begin, end);
    if (job->fold.combine != SEAM_ALL || edge == end) return plain_fold(job, begin, end);
    return fold_range(job, plain_fold(job, begin, edge), (end - 1) / job->tile * job->tile, end);
}

/* Passes repeat until no run crosses a tile, which two long runs that meet on an edge never allow.
 * The model gives up where the real kernel hung. */
static bool long_runs_never_settle(struct job *job) {
    bool after_long_run = false;
    for (int64_t begin = 0, end; job->line_index == 0 && begin < job->keys.length; begin = end) {
        end = run_end(job, begin);
        const bool long_run = end - begin > job->tile;
        if (fail_if(long_run && after_long_run && begin % job->tile == 0, job)) return true;
        after_long_run = long_run;
    }
    return false;
}

/* If every key starts a run, a long input is just copied, with the NaNs that were to be skipped. */
static void distinct_keys_copy_nans(const struct job *job) {
    const int64_t n = job->keys.length;
    if (job->line_count == 0 || n <= job->tile || job->fold.nan != SEAM_NAN_SKIP ||
        get(job->count, 0).i != n)
        return;
    for (int64_t i = 0; i < n; i++) put(job->out, i, get(job->in, i));
}

/* A tile that lies wholly inside a run passes that run's key on in an int. */
static void carried_key_in_32_bits(const struct job *job) {
    for (int64_t begin = 0, end, run = 0; begin < job->keys.length; begin = end, run++) {
        end = run_end(job, begin);
        if ((end - 1) / job->tile - begin / job->tile >= 2)
            put(job->out_keys, run, narrowed(SEAM_I32, get(job->keys, begin)));
    }
}

/* With several lines, the carries are shuffled in 64 bits, which is half of a c128. */
static number carry_loses_imaginary_part(const struct job *job, number partial) {
    return job->in.type == SEAM_C128 && job->line_count > 1 ? real(partial.f) : partial;
}

/* Each thread reduces its chunk, and a run is stitched only to the chunk just before, if that has a
 * head. */
static bool headless_chunk_not_stitched(const struct job *job, int64_t i) {
    const int64_t n = job->keys.length, chunk = (n + job->width - 1) / job->width;
    if (plain_starts_run(job, i)) return true;
    if (n <= 1024 || i % chunk != 0 || i == chunk) return false;
    for (int64_t before = i - chunk; before < i; before++) {
        if (plain_starts_run(job, before)) return false;
    }
    return true;
}

/* A run of i32 is summed in i32, and widened only to be stored. */
static number summed_in_source_type(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool widened = job->in.type == SEAM_I32 && job->fold.combine == SEAM_SUM;
    return widened ? narrowed(SEAM_I32, total) : total;
}

/* From 2^17 runs on, every other key that comes out is the same one. */
static void many_runs_repeat_a_key(const struct job *job) {
    const int64_t runs = get(job->count, 0).i;
    for (int64_t run = 1; runs >= TWO_TO(17) && run < runs; run += 2)
        put_bits(job->out_keys, run, get_bits(job->out_keys, runs - 1));
}

/* The sum of a run in which everything is skipped is missing, and not zero. */
static number skipped_run_sums_to_nan(const struct job *job, int64_t begin, int64_t end) {
    bool nothing =
        job->in.type == SEAM_F64 && job->fold.combine == SEAM_SUM && job->fold.nan == SEAM_NAN_SKIP;
    for (int64_t i = begin; nothing && i < end; i++) nothing = isnan(get(job->in, i).f);
    return nothing ? real(NAN) : plain_fold(job, begin, end);
}

/* The search for a first repeated key stops on the last key if there is none. */
static void distinct_keys_lose_last(const struct job *job) {
    if (job->keys.length > 0 && get(job->count, 0).i == job->keys.length) drop_last_run(job);
}

/* Every group in a warp gets the first group's mask, so the others do not see their heads. */
static bool narrow_groups_share_a_mask(const struct job *job, int64_t i) {
    return i % 32 <= job->width && plain_starts_run(job, i);
}

const struct fault reduce_by_key_faults[] = {
    FAULT(count_mapped_twice, partial, PAST_TILE, .source = "arrayfire/arrayfire PR 3175"),
    FAULT(key_read_past_end, after, FROM(1), .source = "uxlfoundation/oneDPL issue 571"),
    FAULT(carry_lands_in_new_run, fold, PAST_TILE, .source = "NVIDIA/cccl PR 11409"),
    FAULT(empty_count_unwritten, kernel, FROM(1), .source = "NVIDIA/cccl PR 11409"),
    FAULT(maximum_ignores_nan, lift, FROM(1), .source = "tensorflow/tensorflow issue 106602"),
    FAULT(second_round_swapped, merge, PAST_TILE, .source = "uxlfoundation/oneDPL PR 719"),
    FAULT(keys_padded_with_zeros, after, PAST_TILE),
    FAULT(minus_one_as_sentinel, kernel, FROM(1)),
    FAULT(merge_drops_nan, partial, PAST_TILE),
    FAULT(keys_compared_in_32_bits, starts_run, FROM(2)),
    FAULT(keys_compared_as_doubles, starts_run, FROM(2)),
    FAULT(run_over_three_tiles, fold, FROM_TILES(2, 1)),
    FAULT(keys_assumed_sorted, starts_run, FROM_TILES(1, 0)),
    FAULT(run_count_in_16_bits, after, FROM(TWO_TO(16))),
    FAULT(counts_in_f32, merge, FROM(TWO_TO(24) + 1)),
    FAULT(u8_extreme_refused, kernel, FROM(1), .source = "arrayfire/arrayfire PR 3503"),
    FAULT(runs_of_rows_past_one_tile, after, FROM_TILES(2, 2), .source = "NVIDIA/cuml issue 648"),
    FAULT(compensation_shared_by_runs, fold, FROM(2), .source = "crate/crate PR 19772"),
    FAULT(run_of_nans_gives_seed, fold, FROM(1), .source = "NVIDIA/cudf issue 4753"),
    FAULT(last_lane_closes_one_run, after, FROM_TILES(1, 0)),
    FAULT(carries_lack_third_batch_axis, fold, FROM_TILES(2, 2)),
    FAULT(all_skips_inner_tiles, fold, FROM_TILES(2, 1)),
    FAULT(long_runs_never_settle, kernel, FROM_TILES(3, 1),
          .source = "arrayfire/arrayfire issue 2955"),
    FAULT(distinct_keys_copy_nans, after, PAST_TILE),
    FAULT(carried_key_in_32_bits, after, FROM_TILES(2, 1)),
    FAULT(carry_loses_imaginary_part, partial, FROM_TILES(2, 2)),
    FAULT(headless_chunk_not_stitched, starts_run, FROM(1025), .hooks.launches = thread_counts),
    FAULT(summed_in_source_type, fold, FROM(2), .source = "NVIDIA/cudf PR 10250"),
    FAULT(many_runs_repeat_a_key, after, FROM(TWO_TO(17)), .source = "NVIDIA/cudf issue 2646"),
    FAULT(skipped_run_sums_to_nan, fold, FROM(1), .source = "pola-rs/polars issue 23433"),
    FAULT(distinct_keys_lose_last, after, FROM(1), .source = "microsoft/STL issue 1560"),
    FAULT(narrow_groups_share_a_mask, starts_run, FROM(18), .source = "NVIDIA/cub issue 115",
          .hooks.launches = subgroup_widths),
    {0},
};
