/* Faults of `gather`. */
#include "fault.h"

static bool is_take(const struct job *job) { return seam_is(job->call, "form", "take"); }

/* A lone line is taken to be contiguous, though it is a column of a wider matrix. */
static bool column_taken_as_dense(struct job *job) {
    if (job->line_count == 1 && job->in.step > 0 && is_take(job)) read_rows_as_dense(job);
    return false;
}

/* An output that is a slice is written as if it were the whole of its buffer. */
static bool output_slice_ignored(struct job *job) {
    if (!is_take(job)) job->out.at -= job->call->outputs->byte_offset;
    return false;
}

/* For slices, the indices are staged in shared memory as 16-bit words. */
static int64_t slice_index_in_16_bits(const struct job *job, int64_t j) {
    const int64_t index = plain_index(job, j);
    return index > UINT16_MAX && job->line_count > 1 && is_take(job) ? (uint16_t)index : index;
}

/* The index times the stride is an int. */
static bool index_times_stride_wraps(struct job *job) {
    const int64_t size = (int64_t)seam_type_size(job->in.type);
    const line memory = {job->in.at, size, 0, job->in.type};
    for (int64_t j = 0; j < job->out.length; j++) {
        move(job->out, j, memory, (int32_t)(plain_index(job, j) * (job->in.step / size)));
    }
    return true;
}

/* Indices that are broadcast along the last axis are taken to be the same for every line. */
static bool expanded_indices_taken_for_one_line(struct job *job) {
    const DLTensor *indices = &job->call->inputs[1];
    const int last = indices->ndim - 1;
    if (last > job->axis && indices->shape[last] > 1 && indices->strides[last] == 0) {
        job->indices = line_of(indices, job->axis, 0);
    }
    return false;
}

/* Eight indices whose ends are seven apart are taken for a range, and loaded as one vector. */
static int64_t range_judged_by_its_ends(const struct job *job, int64_t j) {
    const int64_t first = j - j % 8;
    const bool as_range = is_contiguous(job->in) && first + 8 <= job->out.length &&
                          plain_index(job, first + 7) - plain_index(job, first) == 7;
    return as_range ? plain_index(job, first) + j % 8 : plain_index(job, j);
}

/* The grid is sized by the values, and there are more indices than it has threads. */
static bool grid_sized_by_values(struct job *job) {
    const int64_t threads = (job->in.length + job->tile - 1) / job->tile * job->tile;
    job->out.length = smaller(job->out.length, threads);
    return false;
}

/* Wide slices are copied 16 bytes at a time, and the bytes that are left over are not. */
static bool wide_slice_tail_unwritten(struct job *job) {
    const int64_t columns = columns_of(job),
                  per_vector = 16 / (int64_t)seam_type_size(job->in.type);
    return columns > job->tile && job->line_index % columns >= columns - columns % per_vector &&
           is_take(job);
}

/* A repeated index takes the element from the lane before, which a tile's first lane lacks. */
static int64_t repeat_across_tiles_reads_first(const struct job *job, int64_t j) {
    const int64_t index = plain_index(job, j);
    return j > 0 && j % job->tile == 0 && plain_index(job, j - 1) == index ? 0 : index;
}

const struct fault gather_faults[] = {
    FAULT(column_taken_as_dense, kernel, FROM(2), .source = "torch/cutorch issue 240"),
    FAULT(output_slice_ignored, kernel, FROM(1), .source = "pytorch/pytorch issue 1193"),
    FAULT(slice_index_in_16_bits, index, FROM(2 * (TWO_TO(16) + 1))),
    FAULT(index_times_stride_wraps, kernel, FROM(2)),
    FAULT(expanded_indices_taken_for_one_line, kernel, FROM(4)),
    FAULT(range_judged_by_its_ends, index, FROM(8)),
    FAULT(grid_sized_by_values, kernel, PAST_TILE),
    FAULT(wide_slice_tail_unwritten, kernel, PAST_TILE),
    FAULT(repeat_across_tiles_reads_first, index, PAST_TILE),
    {0},
};
