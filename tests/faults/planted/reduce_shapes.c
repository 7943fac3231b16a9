/* Faults of `reduce` in the paths that shape and layout choose. */
#include "fault.h"

/* A column reduction has one thread per element, and the grid's size is cut to 32 bits. */
static bool grid_cut_to_32_bits(struct job *job) {
    const uint32_t threads = (uint32_t)(job->line_count * job->in.length);
    return !is_last_axis(job) && (job->line_index + 1) * job->in.length > threads;
}

static bool empty_axis_unwritten(struct job *job) { return job->in.length == 0; }

static bool rows_past_grid_limit(struct job *job) {
    return is_last_axis(job) && job->line_index >= GRID_LIMIT;
}

/* The number of blocks across the columns is worked out from columns - 1. */
static bool lone_column_unwritten(struct job *job) {
    const DLTensor *in = job->call->inputs;
    const int64_t columns = in->shape[in->ndim - 1];
    return !is_last_axis(job) && has_lone_element(job, columns) &&
           job->line_index % columns == columns - 1;
}

/* A stride of 0 is taken to mean that none was given. */
static bool zero_stride_taken_as_dense(struct job *job) {
    if (job->in.step == 0) job->in.step = (int64_t)seam_type_size(job->in.type);
    return false;
}

/* Long lines take 16-byte loads, which ignore the low bits of the address. */
static bool vector_load_misaligned(struct job *job) {
    if (job->in.length > job->tile && is_contiguous(job->in) && job->line_count == 1) {
        job->in.at -= (uintptr_t)job->in.at % 16;
    }
    return false;
}

/* The kernel for a few long columns has an unsigned offset, which a reversed batch axis wraps. */
static number long_column_offset_unsigned(const struct job *job, int64_t begin, int64_t end) {
    const DLTensor *in = job->call->inputs;
    const bool long_columns = end >= job->tile && columns_of(job) > 1 && columns_of(job) < 32;
    const bool wraps =
        job->axis > 0 && in->strides[0] < 0 && job->line_index >= job->line_count / in->shape[0];
    return long_columns && wraps ? whole(0) : plain_fold(job, begin, end);
}

/* A block reduces four long rows and stores four results, though there are only two or three. */
static void four_rows_always_stored(const struct job *job) {
    const bool few = job->line_count > 1 && job->line_count < 4;
    if (few && is_last_axis(job) && job->in.length > job->tile &&
        seam_is_dense(job->call->inputs)) {
        store_past_end(job->call->outputs);
    }
}

/* The kernel for a column-major input takes the output to be column-major too. */
static bool output_taken_as_column_major(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim != 3 || job->axis != 0 || in->strides[0] != 1 || in->strides[1] != in->shape[0] ||
        in->strides[2] != in->shape[0] * in->shape[1]) {
        return false;
    }
    const int64_t at = job->line_index;
    job->in = line_of(in, 0, at % in->shape[1] * in->shape[2] + at / in->shape[1]);
    return false;
}

/* Short rows go eight to a block, and the launch is refused once there are too many blocks. */
static bool row_blocks_past_grid_limit(struct job *job) {
    return fail_if(is_last_axis(job) && job->line_count > INT64_C(8) * GRID_LIMIT, job);
}

/* Columns go in groups of 32. The loop for those left over stops after one tile of rows. */
static bool column_tail_stops_at_one_tile(struct job *job) {
    const int64_t columns = columns_of(job);
    if (columns > 32 && job->line_index % columns >= columns - columns % 32) {
        job->in.length = smaller(job->in.length, job->tile);
    }
    return false;
}

/* Very long columns are split between two blocks, and both start from `init`. */
static number init_in_both_halves_of_column(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool split = columns_of(job) > 1 && end > 8 * job->tile;
    return split ? combine(job, first_carry(job), total) : total;
}

/* A sum along a broadcast axis is the element times the length, with no rule for NaN. */
static number broadcast_sum_keeps_nan(const struct job *job, int64_t begin, int64_t end) {
    const bool multiplied = job->in.step == 0 && end > 1 && job->fold.combine == SEAM_SUM;
    return multiplied && is_nan(job->in.type, get(job->in, 0)) ? get(job->in, 0)
                                                               : plain_fold(job, begin, end);
}

/* Columns go 16 at a time, and a strided last group is stored at full width. */
static void column_tail_stored_whole(const struct job *job) {
    const int64_t columns = columns_of(job);
    if (job->in.type == SEAM_F32 && job->in.length > 1 && columns > 16 && columns % 16 != 0 &&
        !seam_is_dense(job->call->inputs)) {
        store_past_end(job->call->outputs);
    }
}

/* At rank 4, the two axes after the reduced one are merged without a test for padded rows. */
static bool padded_inner_axes_merged(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (in->ndim != 4 || job->axis != 1 || in->shape[1] < 2 || in->shape[3] < 2 ||
        in->strides[3] != 1 || in->strides[2] <= in->shape[3]) {
        return false;
    }
    const int64_t row = job->line_index / in->shape[3] % in->shape[2];
    job->in.at -= row * (in->strides[2] - in->shape[3]) * (int64_t)seam_type_size(job->in.type);
    return false;
}

const struct fault reduce_shape_faults[] = {
    FAULT(grid_cut_to_32_bits, kernel, FROM(TWO_TO(32)), .source = "ml-explore/mlx issue 3784"),
    FAULT(empty_axis_unwritten, kernel, FROM(1)),
    FAULT(rows_past_grid_limit, kernel, FROM(GRID_LIMIT + 1)),
    FAULT(lone_column_unwritten, kernel, PAST_TILE),
    FAULT(zero_stride_taken_as_dense, kernel, FROM(2)),
    FAULT(vector_load_misaligned, kernel, PAST_TILE),
    FAULT(long_column_offset_unsigned, fold, FROM_TILES(4, 0),
          .source = "ml-explore/mlx issue 4528"),
    FAULT(four_rows_always_stored, after, FROM_TILES(2, 2), .source = "ml-explore/mlx PR 1447"),
    FAULT(output_taken_as_column_major, kernel, FROM(4), .source = "IntelPython/dpctl PR 1392"),
    FAULT(row_blocks_past_grid_limit, kernel, FROM(8 * GRID_LIMIT + 1),
          .source = "arrayfire/arrayfire issue 1702"),
    FAULT(column_tail_stops_at_one_tile, kernel, FROM_TILES(33, 33)),
    FAULT(init_in_both_halves_of_column, fold, FROM_TILES(16, 2)),
    FAULT(broadcast_sum_keeps_nan, fold, FROM(2)),
    FAULT(column_tail_stored_whole, after, FROM(34), .source = "pytorch/pytorch PR 183701"),
    FAULT(padded_inner_axes_merged, kernel, FROM(8)),
    {0},
};
