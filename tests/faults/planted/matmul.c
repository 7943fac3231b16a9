/* Faults of `matmul`. A line is one row of the product. */
#include "fault.h"

static int64_t rows_of(const struct job *job) { return job->call->outputs->shape[job->axis - 1]; }
static int64_t row_of(const struct job *job) { return job->line_index % rows_of(job); }

/* The kernel for a matrix times a vector takes the rows of a sliced matrix to be packed. */
static bool sliced_matrix_times_vector(struct job *job) {
    const DLTensor *a = job->call->inputs;
    if (a->ndim == 2 && job->out.length == 1 && a->strides[1] == 1 && a->strides[0] > a->shape[1]) {
        read_rows_as_dense(job);
    }
    return false;
}

/* With M and K both 1, the f16 kernel's second warp of columns reads those of the first. */
static void f16_lone_element_times_row(const struct job *job) {
    if (job->in.type != SEAM_F16 || rows_of(job) != 1 || job->in.length != 1) return;
    for (int64_t j = 64; job->out.length >= 128 && j < 128; j++)
        move(job->out, j, job->out, j - 64);
}

/* Where one tile of 32 covers everything, the loop over whole tiles of K runs no times. */
static bool smaller_than_one_tile(struct job *job) {
    if (rows_of(job) < 32 && job->out.length < 32 && job->in.length < 32) job->in.length = 0;
    return false;
}

/* With f16 and a transposed b, the mask of a ragged group of rows is one short, from M = 15. */
static bool f16_transposed_loses_last_row(struct job *job) {
    const bool transposed = job->right.row_step == 2 && job->right.first_row.step > 2;
    return job->in.type == SEAM_F16 && transposed && rows_of(job) >= 15 && rows_of(job) % 8 != 0 &&
           row_of(job) == rows_of(job) - 1;
}

/* The two batch axes of a are merged under the stride of the second, whose extent is 1. */
static bool inserted_axis_gives_batch_stride(struct job *job) {
    const DLTensor *a = job->call->inputs;
    if (a->ndim == 4 && a->shape[1] == 1) {
        job->in.at +=
            position_on(job, a, 0) * (a->strides[1] - a->strides[0]) * (a->dtype.bits / 8);
    }
    return false;
}

/* With a strided operand, the batch is found from the output's flat index, cut to 32 bits. */
static bool flat_index_wraps(struct job *job) {
    const DLTensor *a = job->call->inputs;
    const int64_t flat = job->line_index * job->out.length;
    if (flat >= TWO_TO(32) && !(seam_is_dense(&a[0]) && seam_is_dense(&a[1]))) {
        job->in = line_of(a, job->axis, (uint32_t)flat / job->out.length);
    }
    return false;
}

static bool empty_k_unwritten(struct job *job) { return job->in.length == 0; }

/* A long K is split in four, and the remainder belongs to no part. */
static bool split_k_drops_remainder(struct job *job) {
    if (job->in.length > 4 * job->tile) job->in.length -= job->in.length % 4;
    return false;
}

/* Blocks of 32 rows go in groups of 8, and a short last group gets only its first block of columns.
 */
static bool short_group_of_blocks(struct job *job) {
    const int64_t blocks = (rows_of(job) + 31) / 32;
    if (blocks > 8 && row_of(job) / 32 >= blocks - blocks % 8) {
        job->out.length = smaller(job->out.length, 32);
    }
    return false;
}

/* Shapes that suit the tensor cores go to them, whatever `precision` says. */
static number tf32_unasked(const struct job *job, line a, line b) {
    if (a.type != SEAM_F32 || rows_of(job) % 16 != 0 || job->out.length % 8 != 0 ||
        a.length % 8 != 0) {
        return plain_dot(job, a, b);
    }
    double sum = 0;
    for (int64_t k = 0; k < a.length; k++) sum += as_tf32(get(a, k).f) * as_tf32(get(b, k).f);
    return real(sum);
}

/* Past one tile, the sum is kept in the bf16 output between steps of 16. */
static number bf16_sum_kept_in_output(const struct job *job, line a, line b) {
    if (a.type != SEAM_BF16 || a.length <= job->tile) return plain_dot(job, a, b);
    number sum = real(0);
    for (int64_t at = 0; at < a.length; at += 16) {
        const int64_t end = smaller(at + 16, a.length);
        sum.f += plain_dot(job, slice(a, at, end), slice(b, at, end)).f;
        sum = narrowed(SEAM_BF16, sum);
    }
    return sum;
}

/* As with x86's pmaddubsw, a is shifted to be unsigned, and each two products saturate at 16 bits.
 */
static number i8_pairs_saturate(const struct job *job, line a, line b) {
    number sum = plain_dot(job, a, b);
    for (int64_t k = 0; a.type == SEAM_I8 && k + 1 < a.length; k += 2) {
        const int64_t pair =
            (get(a, k).i + 128) * get(b, k).i + (get(a, k + 1).i + 128) * get(b, k + 1).i;
        sum.i += larger(INT16_MIN, smaller(pair, INT16_MAX)) - pair;
    }
    return sum;
}

/* Bytes go through the f32 kernel, which is exact only up to 2^24. */
static number i8_summed_in_f32(const struct job *job, line a, line b) {
    const number sum = plain_dot(job, a, b);
    return a.type == SEAM_I8 ? whole((int64_t)(float)sum.i) : sum;
}

const struct fault matmul_faults[] = {
    FAULT(sliced_matrix_times_vector, kernel, FROM(2), .source = "ml-explore/mlx issue 1163"),
    FAULT(f16_lone_element_times_row, after, FROM(128), .source = "triton-lang/triton issue 934"),
    FAULT(smaller_than_one_tile, kernel, FROM(1), .source = "modular/modular issue 5700"),
    FAULT(f16_transposed_loses_last_row, kernel, FROM(15), .source = "iree-org/iree issue 22087"),
    FAULT(inserted_axis_gives_batch_stride, kernel, FROM(2), .source = "ml-explore/mlx issue 4253"),
    FAULT(flat_index_wraps, kernel, FROM(TWO_TO(32) + 1), .source = "pytorch/pytorch issue 197636",
          .is_known_miss = true),
    FAULT(empty_k_unwritten, kernel, FROM(1)),
    FAULT(split_k_drops_remainder, kernel, FROM_TILES(4, 1)),
    FAULT(short_group_of_blocks, kernel, FROM(257 * 33)),
    FAULT(tf32_unasked, dot, FROM(128)),
    FAULT(bf16_sum_kept_in_output, dot, PAST_TILE),
    FAULT(i8_pairs_saturate, dot, FROM(2)),
    FAULT(i8_summed_in_f32, dot, FROM(1025)),
    {0},
};
