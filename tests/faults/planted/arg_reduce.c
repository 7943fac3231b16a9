#include "fault.h"

#include <float.h>

static int64_t winner(const struct job *job) { return get(job->indices, 0).i; }
static void set_winner(const struct job *job, int64_t index) { put(job->indices, 0, whole(index)); }

static bool ties(const struct job *job, int64_t i, int64_t best) {
    return !plain_beats(job, i, best) && !plain_beats(job, best, i);
}

/* The seed is the largest finite value at index 1, and it takes part. */
static void finite_seed(const struct job *job) {
    if (job->in.type == SEAM_F32 && job->fold.combine == SEAM_MIN && get(job->out, 0).f > FLT_MAX) {
        put(job->out, 0, real(FLT_MAX));
        set_winner(job, 1);
    }
}

static void flat_position_on_unit_axis(const struct job *job) {
    if (job->in.length == 1) set_winner(job, job->line_index);
}

/* Of a run of equivalent elements, the last is reported and not the first. */
static bool last_of_a_run(const struct job *job, int64_t i, int64_t best) {
    return plain_beats(job, i, best) || (i == best + 1 && ties(job, i, best));
}

static bool later_tile_wins_ties(const struct job *job, int64_t i, int64_t best) {
    return plain_beats(job, i, best) || (i >= tile_end(job, best, INT64_MAX) && ties(job, i, best));
}

/* The path for the last, partial tile forgets to add where that tile starts. */
static void last_tile_index_is_local(const struct job *job) {
    const int64_t n = job->in.length;
    if (winner(job) >= n - n % job->tile) set_winner(job, winner(job) % job->tile);
}

static void index_in_16_bits(const struct job *job) { set_winner(job, (uint16_t)winner(job)); }
static void index_in_f32(const struct job *job) { set_winner(job, (int64_t)(float)winner(job)); }
static void index_as_int(const struct job *job) { set_winner(job, (int32_t)winner(job)); }

/* `isnan(x) || x > best` lets each NaN replace the one before. */
static bool last_nan_wins(const struct job *job, int64_t i, int64_t best) {
    const bool nan = job->fold.nan == SEAM_NAN_PROPAGATE && is_nan(job->in.type, get(job->in, i));
    return nan || plain_beats(job, i, best);
}

/* Element 0 is the seed, and nothing compares better than NaN. */
static bool leading_nan_not_skipped(const struct job *job, int64_t i, int64_t best) {
    return !is_nan(job->in.type, get(job->in, best)) && plain_beats(job, i, best);
}

/* Value and index are packed into one ordered integer, which tells the zeros apart. */
static bool zeros_do_not_tie(const struct job *job, int64_t i, int64_t best) {
    const number x = get(job->in, i), leader = get(job->in, best);
    if (!is_floating(job->in.type) || x.f != 0 || leader.f != 0) return plain_beats(job, i, best);
    return job->fold.combine == SEAM_MIN ? x.u > leader.u : x.u < leader.u;
}

/* Nothing is strictly better than the identity, so its index of -1 comes back. */
static void integer_seed_unbeaten(const struct job *job) {
    if (seam_is_signed(job->in.type) && get(job->out, 0).i == job->identity.i) set_winner(job, -1);
}

/* A reversed view is walked in memory order. The index is mapped back, but the tie is not. */
static bool reversed_view_ties_last(const struct job *job, int64_t i, int64_t best) {
    return plain_beats(job, i, best) || (job->in.step < 0 && ties(job, i, best));
}

/* Many lines of one element are split between threads, whose offset is added to the index. */
static void chunk_offset_on_unit_axis(const struct job *job) {
    const int64_t half = job->line_count / 2;
    if (job->in.length == 1 && job->line_count >= TWO_TO(15) && job->line_index >= half)
        set_winner(job, half);
}

/* The vector path for full tiles has a bare comparison, which steps over a NaN. */
static bool vector_path_skips_nan(const struct job *job, int64_t i, int64_t best) {
    const bool bare = job->in.type == SEAM_BF16 && is_contiguous(job->in) &&
                      is_in_full_tile(job, i, job->in.length);
    return !(bare && isnan(get(job->in, i).f)) && plain_beats(job, i, best);
}

/* When every tile's result is NaN, a slot of the padding wins. */
static void all_nan_points_at_padding(const struct job *job) {
    if (!has_ragged_tile(job, job->in.length)) return;
    for (int64_t i = 0; i < job->in.length; i++) {
        if (!is_nan(job->in.type, get(job->in, i))) return;
    }
    set_winner(job, job->in.length);
}

/* The shuffle within a warp loses the tie-break at the lowest i16. */
static bool lowest_i16_ties_last(const struct job *job, int64_t i, int64_t best) {
    const bool lost =
        job->in.type == SEAM_I16 && i / 32 == best / 32 && get(job->in, i).i == INT16_MIN;
    return plain_beats(job, i, best) || (lost && ties(job, i, best));
}

/* A NaN is skipped by loading the identity for it, which ties with a real infinity. */
static bool skipped_nan_ties_with_infinity(const struct job *job, int64_t i, int64_t best) {
    const bool tied = job->fold.nan == SEAM_NAN_SKIP && is_nan(job->in.type, get(job->in, best)) &&
                      get(job->in, i).f == job->identity.f;
    return !tied && plain_beats(job, i, best);
}

/* The kernel for many long columns joins its tiles of rows from the last to the first. */
static bool wide_columns_tie_last(const struct job *job, int64_t i, int64_t best) {
    if (is_last_axis(job) || columns_of(job) <= 32) return plain_beats(job, i, best);
    return later_tile_wins_ties(job, i, best);
}

/* The elements before the first aligned address are looked at last, and so lose ties. */
static bool unaligned_head_loses_ties(const struct job *job, int64_t i, int64_t best) {
    if (plain_beats(job, i, best)) return true;
    if (job->in.length <= job->tile || job->in.step != 4 || !is_contiguous(job->in)) return false;
    const int64_t head = (int64_t)(-(uintptr_t)job->in.at % 16 / 4);
    return best < head && i >= head && ties(job, i, best);
}

/* The comparison flushes its operands, though the value is moved intact. */
static bool subnormals_tie_with_zero(const struct job *job, int64_t i, int64_t best) {
    const bool tied = job->in.type == SEAM_F32 && flushed(SEAM_F32, get(job->in, i)).f == 0 &&
                      flushed(SEAM_F32, get(job->in, best)).f == 0;
    return !tied && plain_beats(job, i, best);
}

/* Each of 32 lanes strides along a row. A tie goes to the lowest lane, and not the lowest index. */
static bool lowest_lane_wins_ties(const struct job *job, int64_t i, int64_t best) {
    const bool by_lanes = job->line_count > 1 && is_last_axis(job) && is_contiguous(job->in);
    return plain_beats(job, i, best) || (by_lanes && i % 32 < best % 32 && ties(job, i, best));
}

/* The minimum is the maximum after negation, and the lowest integer is its own negation. */
static bool minimum_by_negation(const struct job *job, int64_t i, int64_t best) {
    if (job->in.type != SEAM_I32 || job->fold.combine != SEAM_MIN) return plain_beats(job, i, best);
    return (int32_t)-get(job->in, i).i > (int32_t)-get(job->in, best).i;
}

/* The vector loop starts from element 0 but with no index, which shows only if nothing beats it. */
static void first_winner_has_no_index(const struct job *job) {
    const bool vectors =
        job->in.type == SEAM_I32 && is_contiguous(job->in) && job->in.length >= job->tile;
    if (vectors && job->fold.combine == SEAM_MAX && winner(job) == 0) set_winner(job, -1);
}

/* Tiles meet in one atomic word, where a double's best is held as a float. */
static bool tiles_compared_as_f32(const struct job *job, int64_t i, int64_t best) {
    const bool tied = job->in.type == SEAM_F64 && i >= tile_end(job, best, INT64_MAX) &&
                      (float)get(job->in, i).f == (float)get(job->in, best).f;
    return !tied && plain_beats(job, i, best);
}

/* The vector path builds a 64-bit comparison from two of 32 bits, and both are signed. */
static bool low_words_compared_signed(const struct job *job, int64_t i, int64_t best) {
    if (job->in.type != SEAM_I64 || !is_contiguous(job->in) ||
        !is_in_full_tile(job, i, job->in.length))
        return plain_beats(job, i, best);
    const int64_t x = get(job->in, i).i ^ TWO_TO(31), leader = get(job->in, best).i ^ TWO_TO(31);
    return job->fold.combine == SEAM_MIN ? x < leader : x > leader;
}

/* The index comes back in the elements' own type. */
static void index_in_bf16(const struct job *job) {
    if (job->in.type == SEAM_BF16)
        set_winner(job, (int64_t)narrowed(SEAM_BF16, real((double)winner(job))).f);
}

/* The seed is the largest double with no index, and an element that equals it does not win. */
static void largest_double_has_no_index(const struct job *job) {
    if (job->in.type == SEAM_F64 && job->fold.combine == SEAM_MIN && get(job->out, 0).f == DBL_MAX)
        set_winner(job, INT64_MIN);
}

/* Zero seeds an unsigned maximum, so a line of zeros keeps the seed's index. */
static void unsigned_zeros_have_no_index(const struct job *job) {
    if (job->in.type == SEAM_U32 && job->fold.combine == SEAM_MAX && get(job->out, 0).u == 0)
        set_winner(job, INT64_MIN);
}

/* A short line gets one lane per element, and each halving of an odd number drops the last. */
static bool odd_lanes_dropped_by_tree(const struct job *job, int64_t i, int64_t best) {
    if (job->in.type != SEAM_F32 || job->line_count > 1 || job->in.length > job->tile)
        return plain_beats(job, i, best);
    int64_t lane = i;
    for (int64_t half = job->in.length / 2; half > 0; half /= 2) {
        if (lane >= 2 * half) return false;
        lane %= half;
    }
    return plain_beats(job, i, best);
}

/* The vector path compares unsigned elements as signed ones. */
static bool unsigned_vectors_compared_signed(const struct job *job, int64_t i, int64_t best) {
    if (job->in.type != SEAM_U32 || !is_contiguous(job->in) ||
        !is_in_full_tile(job, i, job->in.length))
        return plain_beats(job, i, best);
    const int32_t x = (int32_t)get(job->in, i).u, leader = (int32_t)get(job->in, best).u;
    return job->fold.combine == SEAM_MIN ? x < leader : x > leader;
}

/* The seed is the lowest value of the index's type, and a double can be lower. */
static void seed_from_index_type(const struct job *job) {
    if (job->in.type == SEAM_F64 && job->fold.combine == SEAM_MAX && get(job->out, 0).f <= -0x1p63)
        set_winner(job, -1);
}

/* Past 2^31 bytes, the columns of an f32 matrix are searched in two halves, each counted from 0. */
static void second_half_counts_from_zero(const struct job *job) {
    const int64_t half = job->in.length / 2;
    if (job->in.type == SEAM_F32 && !is_last_axis(job) &&
        job->in.length * job->line_count > TWO_TO(29) && winner(job) >= half)
        set_winner(job, winner(job) - half);
}

/* A long f32 vector of even length is searched in two windows, and the second misses its first. */
static bool middle_element_unseen(const struct job *job, int64_t i, int64_t best) {
    const bool is_unseen = job->in.type == SEAM_F32 && job->fold.combine == SEAM_MAX &&
                           job->line_count == 1 && job->in.length > 30 && 2 * i == job->in.length;
    return !is_unseen && plain_beats(job, i, best);
}

const struct fault arg_reduce_faults[] = {
    FAULT(finite_seed, after, FROM(1), .source = "NVIDIA/cub issues 642 and 662"),
    FAULT(flat_position_on_unit_axis, after, FROM(2), .source = "apache/mxnet issue 20842"),
    FAULT(last_of_a_run, beats, FROM(2),
          .source = "NVIDIA/thrust issue 550, NVIDIA/cccl issue 10962"),
    FAULT(later_tile_wins_ties, beats, PAST_TILE),
    FAULT(last_tile_index_is_local, after, PAST_TILE),
    FAULT(index_in_16_bits, after, FROM(TWO_TO(16) + 1)),
    FAULT(index_in_f32, after, FROM(TWO_TO(24) + 2)),
    FAULT(index_as_int, after, FROM(TWO_TO(31) + 1)),
    FAULT(last_nan_wins, beats, FROM(2)),
    FAULT(leading_nan_not_skipped, beats, FROM(2)),
    FAULT(zeros_do_not_tie, beats, FROM(2)),
    FAULT(integer_seed_unbeaten, after, FROM(1)),
    FAULT(reversed_view_ties_last, beats, FROM(2)),
    FAULT(chunk_offset_on_unit_axis, after, FROM(TWO_TO(15)),
          .source = "pytorch/pytorch issues 38922 and 40022"),
    FAULT(vector_path_skips_nan, beats, FROM_TILES(1, 0), .source = "ml-explore/mlx PR 4292"),
    FAULT(all_nan_points_at_padding, after, PAST_TILE, .source = "vllm-project/vllm PR 50183"),
    FAULT(lowest_i16_ties_last, beats, FROM(2), .source = "NVIDIA/cccl issue 10958"),
    FAULT(skipped_nan_ties_with_infinity, beats, FROM(2)),
    FAULT(wide_columns_tie_last, beats, FROM_TILES(33, 33)),
    FAULT(unaligned_head_loses_ties, beats, PAST_TILE),
    FAULT(subnormals_tie_with_zero, beats, FROM(2), .source = "ml-explore/mlx issue 1895"),
    FAULT(lowest_lane_wins_ties, beats, FROM(33), .source = "pytorch/pytorch PR 187304"),
    FAULT(minimum_by_negation, beats, FROM(2), .source = "jax-ml/jax PR 40338"),
    FAULT(first_winner_has_no_index, after, FROM_TILES(1, 0),
          .source = "llvm/llvm-project issue 194566"),
    FAULT(tiles_compared_as_f32, beats, PAST_TILE),
    FAULT(low_words_compared_signed, beats, FROM_TILES(1, 0)),
    FAULT(index_in_bf16, after, FROM(258), .source = "tenstorrent/tt-metal issue 8662"),
    FAULT(largest_double_has_no_index, after, FROM(1), .source = "nv-legate/cupynumeric issue 987"),
    FAULT(unsigned_zeros_have_no_index, after, FROM(1),
          .source = "nv-legate/cupynumeric issue 987"),
    FAULT(odd_lanes_dropped_by_tree, beats, FROM(3), .source = "CanReader/FastNN issue 9"),
    FAULT(unsigned_vectors_compared_signed, beats, FROM_TILES(1, 0),
          .source = "microsoft/STL issue 6373"),
    FAULT(seed_from_index_type, after, FROM(1), .source = "scikit-hep/awkward PR 3833"),
    FAULT(second_half_counts_from_zero, after, FROM(TWO_TO(29) + 1),
          .source = "pytorch/pytorch issue 36482"),
    FAULT(middle_element_unseen, beats, FROM(32), .source = "tensorflow/tfjs issue 665"),
    {0},
};
