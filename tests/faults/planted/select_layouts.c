/* Faults of `select` in the paths that strides and offsets choose. */
#include "fault.h"

static bool flag_stride_ignored(struct job *job) {
    if (job->flags.step > 1) job->flags.step = 1;
    return false;
}

static line backwards(line l) {
    return (line){l.at + (l.length - 1) * l.step, -l.step, l.length, l.type};
}

/* Where values and flags agree on a direction, both are walked in memory order. */
static bool walked_in_memory_order(struct job *job) {
    if (job->in.length > 0 && job->in.step < 0 && job->flags.step < 0) {
        job->in = backwards(job->in);
        job->flags = backwards(job->flags);
    }
    return false;
}

/* Plans are cached by type and length, so a strided call may get the plan of a dense one. */
static bool plan_cached_without_strides(struct job *job) {
    enum { SLOTS = 256 };
    static int64_t dense_lengths[SEAM_TYPE_COUNT][SLOTS];
    int64_t *slot = &dense_lengths[job->in.type][job->in.length % SLOTS];
    if (is_contiguous(job->in)) *slot = job->in.length;
    if (*slot == job->in.length && job->in.step > 0)
        job->in.step = (int64_t)seam_type_size(job->in.type);
    return false;
}

/* A broadcast flag means a copy or nothing, and is compared with 1 to tell which. */
static bool broadcast_flag_must_be_one(const struct job *job, int64_t i) {
    return job->flags.step == 0 && job->flags.length > 1 ? get_bits(job->flags, 0) == 1
                                                         : plain_keeps(job, i);
}

/* The vector path is chosen by the values' alignment alone, and loads flags as aligned words. */
static bool flag_alignment_unchecked(struct job *job) {
    if (job->in.length > job->tile && width_of(job->in.type) == 32 && is_contiguous(job->in) &&
        is_contiguous(job->flags) && (uintptr_t)job->in.at % 16 == 0) {
        job->flags.at -= (uintptr_t)job->flags.at % 4;
    }
    return false;
}

/* Dense flags are read from the start of their allocation. */
static bool flag_offset_ignored(struct job *job) {
    if (is_contiguous(job->flags)) job->flags.at = job->call->inputs[1].data;
    return false;
}

const struct fault select_layout_faults[] = {
    FAULT(flag_stride_ignored, kernel, FROM(2), .source = "ROCm/AMDMIGraphX PR 4919"),
    FAULT(walked_in_memory_order, kernel, FROM(2), .source = "pytorch/pytorch issue 41473"),
    FAULT(plan_cached_without_strides, kernel, FROM(2)),
    FAULT(broadcast_flag_must_be_one, keeps, FROM(2)),
    FAULT(flag_alignment_unchecked, kernel, PAST_TILE),
    FAULT(flag_offset_ignored, kernel, FROM(1), .source = "isl-org/Open3D PR 7340"),
    {0},
};
