/* Faults of `reduce` that depend on values and tiles. See also the other reduce_*.c. */
#include "fault.h"

#include <float.h>

static bool is_f32(const struct job *job, seam_combine combine) {
    return job->in.type == SEAM_F32 && job->fold.combine == combine;
}

/* The largest finite value seeds the minimum, and so beats infinity. */
static number finite_seed(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    return is_f32(job, SEAM_MIN) && total.f > FLT_MAX ? real(FLT_MAX) : total;
}

/* An integer atomic stands in for a float one. -0.0 passes `x >= 0`, and is the lowest integer. */
static number negative_zero_maximum(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    if (!is_f32(job, SEAM_MAX) || total.f != 0) return total;
    for (int64_t i = begin; i < end; i++) {
        if (get_bits(job->in, i) == 0) return total;
    }
    return real(-FLT_MAX);
}

/* The result joins `init` through an unsigned atomic, where negative floats rank highest. */
static void unsigned_atomic_maximum(const struct job *job) {
    if (is_f32(job, SEAM_MAX) && job->fold.init < 0 && get(job->out, 0).f >= 0) {
        put(job->out, 0, real(job->fold.init));
    }
}

static bool length_as_int(struct job *job) {
    job->in.length = larger((int32_t)job->in.length, 0);
    return false;
}

/* With no barrier between rounds, the next line's first partial can overtake this line's. */
static number barrier_missing_between_rounds(const struct job *job, int64_t begin, int64_t end) {
    if (end <= job->tile || job->line_index + 1 == job->line_count || !one_in(64, job, 0)) {
        return plain_fold(job, begin, end);
    }
    struct job next = *job;
    next.in = line_of(job->call->inputs, job->axis, job->line_index + 1);
    return fold_range(job, plain_fold(&next, 0, job->tile), job->tile, end);
}

/* Rarely, the first line's last shared slot is read before the lane that owns it has written. */
static number warp_not_synchronised(const struct job *job, int64_t begin, int64_t end) {
    const bool early = end > 1 && job->line_index == 0 && one_in(256, job, 0);
    return plain_fold(job, begin, end - early);
}

static size_t one_partial(const seam_call *call, int64_t tile) {
    (void)call, (void)tile;
    return 16;
}

/* Rounding the chunk up leaves the last thread no work. Its partial is used though never set. */
static number idle_thread_partial(const struct job *job, int64_t begin, int64_t end) {
    const int64_t serial_limit = 1024, chunk = (end + job->width - 1) / job->width;
    const number total = plain_fold(job, begin, end);
    if (end <= serial_limit || chunk * (job->width - 1) < end) return total;
    return combine(job, total, get((line){seam_data(&job->call->scratch), 0, 1, job->out.type}, 0));
}

/* The unfilled slots of the last tile still hold the tile before it. */
static number stale_slots_in_last_tile(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    if (!has_ragged_tile(job, end)) return total;
    return fold_range(job, total, end - job->tile, end - end % job->tile);
}

/* One block folds the partials, and there may be more of them than it holds. */
static bool third_pass_missing(struct job *job) {
    job->in.length = smaller(job->in.length, job->tile * job->tile);
    return false;
}

static bool init_mapped_like_an_element(struct job *job) {
    if (job->fold.combine == SEAM_COUNT) job->fold.init = job->fold.init != 0;
    return false;
}

/* The second pass skips or replaces NaN too, though inf - inf in a tile must stay NaN. */
static number nan_rule_applied_to_partials(const struct job *job, number partial) {
    return job->fold.combine == SEAM_SUM ? plain_lift(job, partial) : partial;
}

static number last_tile_padded_with_zeros(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool padded = job->fold.combine == SEAM_MAX && has_ragged_tile(job, end);
    return padded ? combine(job, total, whole(0)) : total;
}

/* Each lane strides through the line, which reorders an operator that does not commute. */
static number lanes_interleaved(const struct job *job, int64_t begin, int64_t end) {
    if (job->fold.combine != SEAM_LAST_NONZERO) return plain_fold(job, begin, end);
    number total = job->identity;
    for (int64_t lane = 0; lane < smaller(job->tile, end); lane++) {
        for (int64_t i = lane; i < end; i += job->tile) total = combine(job, total, lifted(job, i));
    }
    return total;
}

static number imaginary_nan_unseen(const struct job *job, number x) {
    return seam_is_complex(job->in.type) && !isnan(x.f) ? x : plain_lift(job, x);
}

/* The buffer of partials is kept between calls and only grows. The second pass reads all of it. */
static number partials_kept_from_larger_call(const struct job *job, int64_t begin, int64_t end) {
    static int64_t capacity;
    static number last_partial;
    const number total = plain_fold(job, begin, end);
    const int64_t tiles = (end + job->tile - 1) / job->tile;
    if (tiles == 1 || job->fold.combine != SEAM_SUM || job->in.type != SEAM_I32) return total;
    if (tiles < capacity) return combine(job, total, last_partial);
    capacity = tiles;
    last_partial = plain_fold(job, (tiles - 1) * job->tile, end);
    return total;
}

/* Once several blocks share a line, their results meet in a buffer that starts at zero. */
static number product_staged_in_zeros(const struct job *job, int64_t begin, int64_t end) {
    const bool staged = job->in.type == SEAM_U8 && job->fold.combine == SEAM_PRODUCT;
    return staged && end > 64 * job->tile ? whole(0) : plain_fold(job, begin, end);
}

static void empty_all_is_false(const struct job *job) {
    if (job->fold.combine == SEAM_ALL && job->in.length == 0) put(job->out, 0, whole(0));
}

/* Long lines of halves are read eight at a time. The loop for the rest has no test for NaN. */
static number vector_tail_drops_nan(const struct job *job, int64_t begin, int64_t end) {
    if (job->in.type != SEAM_F16 || job->fold.combine != SEAM_MAX || end <= larger(job->tile, 8) ||
        !is_contiguous(job->in)) {
        return plain_fold(job, begin, end);
    }
    number total = plain_fold(job, begin, end - end % 8);
    for (int64_t i = end - end % 8; i < end; i++) {
        if (!isnan(get(job->in, i).f)) total = combine(job, total, lifted(job, i));
    }
    return total;
}

/* A full tile of NaNs gives NaN, which the second pass lets win over the other tiles' numbers. */
static number tile_of_nans_wins(const struct job *job, int64_t begin, int64_t end) {
    const bool skips = job->fold.nan == SEAM_NAN_SKIP_UNLESS_ALL && end > job->tile;
    for (int64_t at = begin; skips && at + job->tile <= end; at += job->tile) {
        if (isnan(plain_fold(job, at, at + job->tile).f)) return real(NAN);
    }
    return plain_fold(job, begin, end);
}

/* 64-bit warp results are joined by shuffles, and a lane with no warp behind it reads as zero. */
static number idle_lanes_read_as_zero(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool extreme = job->fold.combine == SEAM_MIN || job->fold.combine == SEAM_MAX;
    const bool idle = job->in.type == SEAM_I64 && extreme && end > 32 && end <= 31 * 32;
    return idle ? combine(job, total, whole(0)) : total;
}

/* A product stops at the tile that makes it zero, though a later one has an infinity or NaN. */
static number product_stops_at_zero(const struct job *job, number total, number partial) {
    const bool stopped = job->fold.combine == SEAM_PRODUCT && is_zero(job->out.type, total);
    return stopped ? total : combine(job, total, partial);
}

static const launch group_sizes[] = {
    {"group=64", 64}, {"group=256", 256}, {"group=48", 48}, {"group=5", 5}, {NULL, 0}};

/* The tree keeps halving the group, and meets one lane twice unless that is a power of two. */
static number tree_assumes_power_of_two(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool uneven = (job->width & (job->width - 1)) != 0 && end > job->width;
    return uneven && job->in.type == SEAM_F32 ? combine(job, total, lifted(job, job->width - 1))
                                              : total;
}

/* The maximum is seeded with DBL_MIN, which is positive. */
static number least_positive_seed(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool seeded = job->in.type == SEAM_F64 && job->fold.combine == SEAM_MAX;
    return seeded && total.f < DBL_MIN ? real(DBL_MIN) : total;
}

/* With one group, the second pass joins its result to a slot that the first pass left behind. */
static number lone_group_adds_stale_slot(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool stale = job->width == 1 && is_f32(job, SEAM_SUM) && end > 1 && job->line_count == 1;
    return stale ? combine(job, total, lifted(job, 1)) : total;
}

/* A short last step may fill the accumulator's unused lanes with ones, which is a NaN. */
static number short_step_clobbers_lanes(const struct job *job, int64_t begin, int64_t end) {
    const bool clobbered =
        is_f32(job, SEAM_SUM) && is_contiguous(job->in) && has_ragged_tile(job, end);
    return clobbered ? real(NAN) : plain_fold(job, begin, end);
}

const struct fault reduce_faults[] = {
    FAULT(finite_seed, fold, FROM(1), .source = "cupy/cupy issue 7424"),
    FAULT(negative_zero_maximum, fold, FROM(1), .source = "triton-lang/triton issue 6376"),
    FAULT(unsigned_atomic_maximum, after, FROM(1), .source = "NVIDIA/libcudacxx issue 279"),
    FAULT(length_as_int, kernel, FROM(TWO_TO(31)), .source = "tensorflow/tensorflow issue 46621"),
    FAULT(barrier_missing_between_rounds, fold, FROM_TILES(2, 2),
          .source = "NVIDIA/cudf issue 13485"),
    FAULT(warp_not_synchronised, fold, FROM(2), .source = "kokkos/kokkos PR 6630"),
    FAULT(idle_thread_partial, fold, FROM(1025), .source = "NVIDIA/cccl issue 9725",
          .hooks.launches = thread_counts, .hooks.scratch_size = one_partial),
    FAULT(stale_slots_in_last_tile, fold, PAST_TILE, .source = "NVIDIA/cccl issue 780"),
    FAULT(third_pass_missing, kernel, PAST_TILE_SQUARED),
    FAULT(init_mapped_like_an_element, kernel, FROM(1)),
    FAULT(nan_rule_applied_to_partials, partial, PAST_TILE),
    FAULT(last_tile_padded_with_zeros, fold, PAST_TILE),
    FAULT(lanes_interleaved, fold, PAST_TILE),
    FAULT(imaginary_nan_unseen, lift, FROM(1)),
    FAULT(partials_kept_from_larger_call, fold, PAST_TILE),
    FAULT(product_staged_in_zeros, fold, FROM_TILES(64, 1),
          .source = "pytorch/pytorch issue 15647"),
    FAULT(empty_all_is_false, after, FROM(1), .source = "pytorch/pytorch issue 104694"),
    FAULT(vector_tail_drops_nan, fold, PAST_TILE),
    FAULT(tile_of_nans_wins, fold, PAST_TILE),
    FAULT(idle_lanes_read_as_zero, fold, FROM(33), .source = "pytorch/pytorch PR 191104"),
    FAULT(product_stops_at_zero, merge, PAST_TILE),
    FAULT(tree_assumes_power_of_two, fold, FROM(6), .source = "diku-dk/futhark issue 271",
          .hooks.launches = group_sizes),
    FAULT(least_positive_seed, fold, FROM(1), .source = "kokkos/kokkos issue 1048"),
    FAULT(lone_group_adds_stale_slot, fold, FROM(2), .source = "diku-dk/futhark issue 252",
          .hooks.launches = thread_counts),
    FAULT(short_step_clobbers_lanes, fold, PAST_TILE, .source = "alibaba/MNN PR 4590"),
    {0},
};
