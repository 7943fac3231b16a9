/* Faults of `sort` in its buffers, and in the paths that shape and layout choose. */
#include "fault.h"

/* Byte keys take one pass, which leaves an in-place result in the other buffer. */
static bool odd_pass_count_in_place(struct job *job) {
    return is_long(job) && width_of(job->keys.type) == 8 && job->keys.at == job->out_keys.at;
}

/* The input serves as the second buffer. */
static void input_used_as_buffer(const struct job *job) {
    if (!is_long(job) || !seam_is_dense(job->call->inputs)) return;
    for (int64_t i = 0; i < job->keys.length; i++) {
        put_bits(job->keys, i, get_bits(job->out_keys, i));
    }
}

static bool values_use_key_strides(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (job->call->input_count == 2 && in[0].ndim == 1 && in[1].strides[0] > 1 &&
        in[0].strides[0] == 1) {
        job->in.step = (int64_t)seam_type_size(job->in.type);
    }
    return false;
}

static bool length_as_int(struct job *job) {
    job->keys.length = larger((int32_t)job->keys.length, 0);
    return false;
}

/* The one-tile kernel steps from row to row by one stride, though the batch axes are swapped. */
static bool swapped_batch_axes_collapsed(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (is_long(job) || in->ndim != 3 || in->strides[2] != 1 || in->strides[0] != in->shape[2] ||
        in->strides[1] != in->shape[0] * in->shape[2]) {
        return false;
    }
    job->keys.at = (char *)seam_data(in) + job->line_index * in->strides[0] * job->keys.step;
    return false;
}

/* The output is addressed with the input's strides, so broadcast rows all land on the first. */
static bool broadcast_rows_unwritten(struct job *job) {
    const DLTensor *in = job->call->inputs;
    return !is_long(job) && in->ndim == 2 && in->strides[0] == 0 && job->line_index > 0;
}

/* Rows past 1024 take a segmented sort. Its rows + 1 offsets are filled by a grid for `rows`. */
static bool last_segment_offset_unset(struct job *job) {
    return job->keys.length > 1024 && job->line_count % 256 == 0 &&
           job->line_index == job->line_count - 1;
}

static bool rows_past_grid_limit(struct job *job) {
    return job->keys.length > 1 && job->line_index >= GRID_LIMIT;
}

/* The caller's values join the rotation of buffers, and an even number of passes ends in them. */
static void values_end_in_input(const struct job *job) {
    if (job->call->input_count < 2 || !is_long(job) || width_of(job->keys.type) != 16 ||
        job->line_count > 1 || !is_contiguous(job->in) || is_in_place(job))
        return;
    for (int64_t i = 0; i < job->in.length; i++) {
        put_bits(job->in, i, get_bits(job->out, i));
        put_bits(job->out, i, 0);
    }
}

/* Past 500 rows the long ones have a kernel of their own, which now and then leaves a tail out. */
static void many_long_rows_lose_tails(const struct job *job, item *items, item *spare) {
    const bool lost = job->line_count > 500 && is_long(job) && one_in(256, job, 0);
    sort_items(items, spare, job->keys.length - (lost ? job->keys.length % job->tile : 0));
}

/* The merges stop at stretches of 32768. */
static void merges_stop_at_32768(const struct job *job, item *items, item *spare) {
    const int64_t n = job->keys.length, reach = job->keys.type == SEAM_F32 ? TWO_TO(15) : n;
    for (int64_t at = 0; at < n; at += reach) sort_items(items + at, spare, smaller(reach, n - at));
}

/* A row's values are padded to a power of two in shared memory, which holds 48 KiB. */
static bool padded_row_outgrows_shared_memory(struct job *job) {
    return fail_if(
        job->call->input_count == 2 && job->keys.type == SEAM_F32 && job->keys.length > 8192, job);
}

const struct fault sort_shape_faults[] = {
    FAULT(odd_pass_count_in_place, kernel, PAST_TILE),
    FAULT(input_used_as_buffer, after, PAST_TILE),
    FAULT(values_use_key_strides, kernel, FROM(2)),
    FAULT(length_as_int, kernel, FROM(TWO_TO(31))),
    FAULT(swapped_batch_axes_collapsed, kernel, FROM(4), .source = "ml-explore/mlx PR 4366"),
    FAULT(broadcast_rows_unwritten, kernel, FROM(2), .source = "ml-explore/mlx PR 1236"),
    FAULT(last_segment_offset_unset, kernel, FROM(256 * 1025),
          .source = "ggml-org/llama.cpp PR 21181"),
    FAULT(rows_past_grid_limit, kernel, FROM(2 * GRID_LIMIT + 2),
          .source = "ggml-org/llama.cpp PR 16849"),
    FAULT(values_end_in_input, after, PAST_TILE, .source = "playcanvas/engine PR 9276"),
    FAULT(many_long_rows_lose_tails, arrange, FROM_TILES(501, 501),
          .source = "NVIDIA/cub issue 461"),
    FAULT(merges_stop_at_32768, arrange, FROM(TWO_TO(15) + 1),
          .source = "ml-explore/mlx issue 882"),
    FAULT(padded_row_outgrows_shared_memory, kernel, FROM(8193),
          .source = "huggingface/candle PR 3955"),
    {0},
};
