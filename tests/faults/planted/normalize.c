/* Faults of `normalize`. The job's other line is the weight. */
#include "fault.h"

/* Where a row is spread over several blocks, their sums of squares are added and never divided. */
static moments sum_of_squares_for_mean(const struct job *job) {
    moments row = plain_moments(job);
    if (!job->is_layer && job->in.length > job->tile) row.mean_square *= (double)job->in.length;
    return row;
}

static moments variance_for_mean_square(const struct job *job) {
    if (job->is_layer) return plain_moments(job);
    return (moments){0, mean_square_about(job->in, mean_of(job->in))};
}

/* The variance is the mean of the squares less the square of the mean, both of them in f32. */
static moments mean_of_squares_cancels(const struct job *job) {
    if (!job->is_layer || job->in.type != SEAM_F32) return plain_moments(job);
    const float mean = (float)mean_of(job->in), squares = (float)mean_square_about(job->in, 0);
    return (moments){mean, fmaxf(0, squares - mean * mean)};
}

/* Each square is formed in the input's type, where 256 squared is infinite. */
static moments f16_squares_overflow(const struct job *job) {
    moments row = plain_moments(job);
    for (int64_t i = 0; job->in.type == SEAM_F16 && i < job->in.length; i++) {
        if (fabs(get(job->in, i).f - row.centre) >= 256) row.mean_square = INFINITY;
    }
    return row;
}

/* The f16 kernel's test for a contiguous input lets through one whose second axis is innermost. */
static bool channels_last_read_as_dense(struct job *job) {
    const DLTensor *in = job->call->inputs;
    if (job->in.type == SEAM_F16 && in->ndim == 4 && in->shape[1] > 1 && in->strides[1] == 1) {
        read_rows_as_dense(job);
    }
    return false;
}

static moments rms_eps_outside_root(const struct job *job) {
    moments row = plain_moments(job);
    if (!job->is_layer) row.mean_square = pow(sqrt(row.mean_square) + job->eps, 2) - job->eps;
    return row;
}

/* The merge of several tiles' moments ends with the sample variance. */
static moments long_rows_divide_by_one_fewer(const struct job *job) {
    moments row = plain_moments(job);
    const double n = (double)job->in.length;
    if (job->is_layer && job->in.length > job->tile) row.mean_square *= n / (n - 1);
    return row;
}

/* The tiles' variances are averaged, without the variance between their means. */
static moments tile_means_taken_as_equal(const struct job *job) {
    moments row = plain_moments(job);
    if (!job->is_layer) return row;
    row.mean_square = 0;
    for (int64_t at = 0; at < job->in.length; at += job->tile) {
        const line part = slice(job->in, at, tile_end(job, at, job->in.length));
        const double share = (double)part.length / (double)job->in.length;
        row.mean_square += share * mean_square_about(part, mean_of(part));
    }
    return row;
}

/* The lanes past the end load 0, and are not masked again once the mean is subtracted. */
static moments padding_counts_in_variance(const struct job *job) {
    moments row = plain_moments(job);
    const double share = (double)padding_of(job, job->in.length) / (double)job->in.length;
    row.mean_square += share * row.centre * row.centre;
    return row;
}

static bool bias_takes_stride_of_weight(struct job *job) {
    job->bias.step = job->other.step;
    return false;
}

const struct fault normalize_faults[] = {
    FAULT(sum_of_squares_for_mean, moments, PAST_TILE, .source = "tenstorrent/tt-mlir PR 8798"),
    FAULT(variance_for_mean_square, moments, FROM(1), .source = "keras-team/keras PR 22393"),
    FAULT(mean_of_squares_cancels, moments, FROM(2), .source = "xarray-spatial issue 2831"),
    FAULT(f16_squares_overflow, moments, FROM(1), .source = "pytorch/pytorch issue 180156"),
    FAULT(channels_last_read_as_dense, kernel, FROM(2), .source = "pytorch/pytorch issue 62594"),
    FAULT(rms_eps_outside_root, moments, FROM(1)),
    FAULT(long_rows_divide_by_one_fewer, moments, PAST_TILE),
    FAULT(tile_means_taken_as_equal, moments, PAST_TILE),
    FAULT(padding_counts_in_variance, moments, PAST_TILE),
    FAULT(bias_takes_stride_of_weight, kernel, FROM(2)),
    {0},
};
