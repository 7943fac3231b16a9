/* Faults of `scatter`. The `keeps` hook says whether an update is applied. */
#include "fault.h"

enum { WARP = 32 };

static bool is_sum(const struct job *job) { return !job->sets && job->fold.combine == SEAM_SUM; }

/* With no indices the call returns early, before the values are copied to the cleared output. */
static void empty_index_gives_zeros(const struct job *job) {
    if (job->other.length > 0 || is_in_place(job)) return;
    for (int64_t i = 0; i < job->out.length; i++) put(job->out, i, whole(0));
}

/* In place, a tensor that is a slice is updated as if it were the whole of its buffer. */
static bool slice_in_place_ignored(struct job *job) {
    if (is_in_place(job) && job->other.length > 0 && seam_is(job->call, "form", "along")) {
        job->in.at = job->out.at -= job->call->outputs->byte_offset;
    }
    return false;
}

/* Neighbours with one index are summed first, and the run's part in the earlier tile is lost. */
static bool run_across_tiles_loses_carry(const struct job *job, int64_t j) {
    if ((j + 1) % job->tile != 0 || j + 1 == job->other.length) return true;
    return !is_sum(job) || plain_index(job, j) != plain_index(job, j + 1);
}

/* A warp whose lanes all hit one cell elects a leader, which for min and max brings only its own.
 */
static bool uniform_warp_keeps_leader_only(const struct job *job, int64_t j) {
    const int64_t leader = j - j % WARP;
    if (job->fold.combine == SEAM_SUM || j == leader || leader + WARP > job->other.length) {
        return true;
    }
    for (int64_t lane = leader; lane < leader + WARP; lane++) {
        if (plain_index(job, lane) != plain_index(job, j)) return true;
    }
    return false;
}

/* The atomic addition is the hardware's, in bf16. */
static number bf16_sum_rounded_each_time(const struct job *job, number a, number b) {
    const number result = plain_combine(job, a, b);
    return job->out.type == SEAM_BF16 ? narrowed(SEAM_BF16, result) : result;
}

/* The atomic maximum of f32 is that of its bits as an int, which orders negative numbers backwards.
 */
static number f32_maximum_as_integer(const struct job *job, number a, number b) {
    const bool backwards =
        job->out.type == SEAM_F32 && job->fold.combine == SEAM_MAX && a.f < 0 && b.f < 0;
    return backwards ? real(fmin(a.f, b.f)) : plain_combine(job, a, b);
}

static number u64_minimum_signed(const struct job *job, number a, number b) {
    if (job->out.type != SEAM_U64 || job->fold.combine != SEAM_MIN) return plain_combine(job, a, b);
    return whole(smaller(a.i, b.i));
}

/* A c128 is two stores, and of two colliding updates each wins one. */
static void c128_torn(const struct job *job) {
    if (job->out.type != SEAM_C128) return;
    for (int64_t j = job->other.length - 1; j >= 0; j--) {
        memcpy(job->out.at + plain_index(job, j) * job->out.step,
               job->other.at + j * job->other.step, sizeof(double));
    }
}

/* A byte is added by an atomic on its 32-bit word, so a sum that wraps carries into the next cell.
 */
static bool byte_sum_carries_into_neighbour(struct job *job) {
    const line out = job->out;
    if (out.type != SEAM_U8 || !is_sum(job) || !is_contiguous(out)) return false;
    for (int64_t i = 0; i < out.length; i++) move(out, i, job->in, i);
    for (int64_t j = 0; j < job->other.length; j++) {
        const int64_t i = plain_index(job, j);
        const uint64_t sum = get_bits(out, i) + get_bits(job->other, j);
        put_bits(out, i, sum);
        if (i % 4 != 3 && i + 1 < out.length)
            put_bits(out, i + 1, get_bits(out, i + 1) + sum / 256);
    }
    return true;
}

/* Very many updates are sorted by index and reduced, and the result replaces the cell. */
static bool sorted_path_drops_old_value(struct job *job) {
    if (job->sets || job->other.length <= 16 * job->tile) return false;
    for (int64_t i = 0; i < job->out.length; i++) move(job->out, i, job->in, i);
    for (int64_t j = 0; j < job->other.length; j++)
        put(job->out, plain_index(job, j), job->identity);
    job->in = job->out;
    return false;
}

const struct fault scatter_faults[] = {
    FAULT(empty_index_gives_zeros, after, FROM(1),
          .source = "intel/intel-extension-for-pytorch issue 682"),
    FAULT(slice_in_place_ignored, kernel, FROM(1), .source = "pytorch/pytorch issue 1193"),
    FAULT(run_across_tiles_loses_carry, keeps, PAST_TILE),
    FAULT(uniform_warp_keeps_leader_only, keeps, FROM(WARP)),
    FAULT(bf16_sum_rounded_each_time, combine, FROM(2)),
    FAULT(f32_maximum_as_integer, combine, FROM(1)),
    FAULT(u64_minimum_signed, combine, FROM(1)),
    FAULT(c128_torn, after, FROM(2)),
    FAULT(byte_sum_carries_into_neighbour, kernel, FROM(2)),
    FAULT(sorted_path_drops_old_value, kernel, FROM_TILES(16, 1)),
    {0},
};
