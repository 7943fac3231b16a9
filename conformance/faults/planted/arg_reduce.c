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
    {0},
};
