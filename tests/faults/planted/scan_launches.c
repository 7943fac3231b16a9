/* Faults of `scan` in how the work is shared between threads, groups and launches. */
#include "fault.h"

/* Once there are more tiles than run at a time, one may see its predecessor's flag before its
 * total, and so miss that tile. */
static number flag_seen_before_total(const struct job *job, number carry, int64_t at) {
    const bool crowded = job->in.length > 512 * job->tile;
    if (!crowded || at == job->tile || !one_in(512, job, at)) return carry;
    return get(job->out, at - job->tile - !job->fold.exclusive);
}

/* Rows are padded to 512 and counted through in 32 bits, so the last are never reached. */
static bool padded_count_wraps(struct job *job) {
    if (!is_in_place(job) || !is_last_axis(job) || job->line_count == 1) return false;
    const int64_t padded = (job->in.length + 511) / 512 * 512;
    job->in.length = smaller(job->in.length, larger(TWO_TO(32) - job->line_index * padded, 0));
    return false;
}

/* A thread takes its total from the element before its chunk's end, even if the chunk is empty. */
static void empty_chunk_counts_again(const struct job *job, int64_t begin, int64_t end) {
    number carry = first_carry(job), last = job->identity;
    for (int64_t thread = 1; thread <= job->width; thread++) {
        const int64_t stop = end * thread / job->width;
        if (stop > begin) last = lifted(job, stop - 1);
        carry = stop > begin ? scan_range(job, carry, begin, stop) : combine(job, carry, last);
        begin = stop;
    }
}

/* Up to 32 elements are scanned by one subgroup, however wide that turns out to be. */
static void one_subgroup_assumed(const struct job *job, int64_t begin, int64_t end) {
    const int64_t reach = end <= 32 ? smaller(job->width, end) : end;
    plain_scan(job, begin, reach);
    scan_range(job, job->identity, reach, end);
}

/* Each extent fits 32 bits, and their product is formed in 32 bits too. */
static bool product_of_extents_wraps(struct job *job) {
    if (is_last_axis(job) || !seam_is_dense(job->call->inputs)) return false;
    char *first = seam_data(job->call->inputs);
    const int64_t size = (int64_t)seam_type_size(job->in.type);
    job->in.at = first + (uint32_t)((job->in.at - first) / size) * size;
    return false;
}

static bool columns_past_grid_limit(struct job *job) {
    return !is_last_axis(job) && job->in.length > 1 && job->line_index >= GRID_LIMIT;
}

/* An axis of one element may have any stride. The lines are counted by dividing by it. */
static bool padded_unit_axis_unwritten(struct job *job) {
    const DLTensor *in = job->call->inputs;
    return job->in.length == 1 && !is_last_axis(job) && seam_is_dense(in) &&
           in->strides[job->axis] > job->line_count;
}

/* The grid for a strided scan of a transposed view is too large, and the extra group stores too. */
static void transposed_grid_too_large(const struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim < 3 || job->in.length < 2 || in->strides[job->axis] <= 1) return;
    const int last = in->ndim - 1;
    if (in->shape[last] > 1 && in->strides[last - 1] == 1 && in->strides[last] > 1) {
        store_past_end(job->call->outputs);
    }
}

/* With `init`, each thread but the first folds its chunk from zero, whatever the operator. */
static void chunks_folded_from_zero(const struct job *job, int64_t begin, int64_t end) {
    if (end <= 1024 || !job->fold.has_init || job->line_count > 1) {
        plain_scan(job, begin, end);
        return;
    }
    number carry = first_carry(job);
    for (int64_t thread = 0; thread < job->width; thread++) {
        carry = scan_range(job, carry, end * thread / job->width, end * (thread + 1) / job->width);
        if (thread > 0) carry = combine(job, carry, whole(0));
    }
}

/* Past 24 tiles each group takes several, and joins its own as if the scan were inclusive. */
static number later_rounds_joined_inclusively(const struct job *job, number carry, int64_t at) {
    const int64_t span = 24 * job->tile, rounds = (job->in.length + span - 1) / span;
    return job->fold.exclusive && at / job->tile % rounds != 0 ? get(job->out, at - 1) : carry;
}

/* Flags are never cleared, but tagged with the launch's number in a byte. One that has not been
 * reached for 256 launches looks ready. */
static void launch_tag_wraps(const struct job *job, int64_t begin, int64_t end) {
    enum { FLAGS = 1 << 16 };
    static uint64_t launches, set_by[FLAGS];
    number carry = first_carry(job);
    const bool flagged = job->line_count == 1 && end > job->tile;
    launches += flagged;
    for (int64_t at = begin; at < end; at += job->tile) {
        if (flagged && at > 0 && at / job->tile < FLAGS) {
            uint64_t *tag = &set_by[at / job->tile];
            if ((uint8_t)*tag == (uint8_t)launches) carry = job->identity;
            *tag = launches;
        }
        carry = scan_range(job, carry, at, tile_end(job, at, end));
    }
}

/* The third level adds its totals without the row's offset, so later rows never get theirs. */
static number third_level_ignores_row(const struct job *job, number carry, int64_t at) {
    return job->line_index > 0 && at % (job->tile * job->tile) == 0 ? first_carry(job) : carry;
}

/* An empty input asks for a launch of no groups, which is an error. */
static bool empty_launch_refused(struct job *job) {
    return fail_if(job->in.type == SEAM_U32 && job->line_count == 1 && job->in.length == 0, job);
}

const struct fault scan_launch_faults[] = {
    FAULT(flag_seen_before_total, carry, FROM_TILES(512, 1),
          .source = "JuliaGPU/AcceleratedKernels.jl issue 41"),
    FAULT(padded_count_wraps, kernel, FROM(TWO_TO(23) + 1), .source = "cupy/cupy issue 10268"),
    FAULT(empty_chunk_counts_again, scan, FROM(2), .source = "llnl/RAJA issue 229",
          .hooks.launches = thread_counts),
    FAULT(one_subgroup_assumed, scan, FROM(17), .source = "flutter-team-archive/engine PR 40509",
          .hooks.launches = subgroup_widths),
    FAULT(product_of_extents_wraps, kernel, FROM(TWO_TO(32) + 1),
          .source = "pytorch/pytorch issue 167086"),
    FAULT(columns_past_grid_limit, kernel, FROM(2 * GRID_LIMIT + 2),
          .source = "PaddlePaddle/Paddle PR 43722"),
    FAULT(padded_unit_axis_unwritten, kernel, FROM(1), .source = "ml-explore/mlx PR 4139"),
    FAULT(transposed_grid_too_large, after, FROM(2), .source = "ml-explore/mlx PR 4420"),
    FAULT(chunks_folded_from_zero, scan, FROM(1025), .source = "NVIDIA/cccl PR 6560",
          .hooks.launches = thread_counts),
    FAULT(later_rounds_joined_inclusively, carry, FROM_TILES(24, 1),
          .source = "m4rs-mt/ILGPU.Algorithms PR 82"),
    FAULT(launch_tag_wraps, scan, PAST_TILE),
    FAULT(third_level_ignores_row, carry, .trigger.squares = 2, FROM(2),
          .source = "IntelPython/dpnp PR 3063"),
    FAULT(empty_launch_refused, kernel, FROM(1), .source = "ArthurBrussee/brush PR 527"),
    {0},
};
