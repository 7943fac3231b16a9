/* Faults of `attention`. A line is one query, and a tile is a block of keys. */
#include "fault.h"

enum { QUERY_BLOCK = 32 };

static int64_t queries_of(const struct job *job) { return job->call->inputs->shape[2]; }
static int64_t query_of(const struct job *job) { return job->line_index % queries_of(job); }

/* A block of queries masks only its last tile of keys, though its diagonal crosses two. */
static bool only_last_tile_masked(struct job *job) {
    const int64_t query = query_of(job);
    const int64_t last_query = smaller(query | (QUERY_BLOCK - 1), queries_of(job) - 1);
    const int64_t most_seen = smaller(job->seen + last_query - query, job->right.rows);
    if (job->seen > 0) job->seen = larger(job->seen, (most_seen - 1) / job->tile * job->tile);
    return false;
}

/* The kernel for decoding has no mask, which is right only for `bottom_right`. */
static bool lone_query_unmasked(struct job *job) {
    if (queries_of(job) == 1) job->seen = job->right.rows;
    return false;
}

/* With more queries than keys, the diagonal's negative offset is clamped to 0. */
static bool negative_diagonal_clamped(struct job *job) {
    job->seen = larger(job->seen, smaller(query_of(job) + 1, job->right.rows));
    return false;
}

/* Head h uses group h mod G. */
static bool groups_interleaved(struct job *job) {
    const DLTensor *in = job->call->inputs;
    const int64_t groups = in[1].shape[1];
    const int64_t group = position_on(job, in, 0) * groups + position_on(job, in, 1) % groups;
    job->right = matrix_of(&in[1], group);
    job->values = matrix_of(&in[2], group);
    return false;
}

/* Halves are padded to a width that is a multiple of 8, and the default scale is taken from that.
 */
static bool scale_from_padded_width(struct job *job) {
    const int64_t padded = (job->in.length + 7) / 8 * 8;
    if (is_half(job->in.type) && seam_real(job->call, "scale") == 0) {
        job->scale = 1 / sqrt((double)padded);
    }
    return false;
}

/* Where k and v have one shape, one row stride serves for both. */
static bool values_take_stride_of_keys(struct job *job) {
    if (job->in.length == job->out.length) job->values.row_step = job->right.row_step;
    return false;
}

/* The widest kernel holds 128 elements of a query. */
static bool width_past_128_cut(struct job *job) {
    job->in.length = smaller(job->in.length, 128);
    return false;
}

/* When a later tile raises the maximum, the sum is rescaled and the output so far is not. */
static void output_not_rescaled(const struct job *job, line scores) {
    exp_sum running = {-INFINITY, plain_exp_sum(job, scores).sum};
    for (int64_t at = 0; at < scores.length; at += job->tile) {
        const int64_t end = tile_end(job, at, scores.length);
        running.peak = fmax(running.peak, exp_sum_of(scores, at, end).peak);
        divide_powers(slice(scores, at, end), running);
    }
}

/* Without a causal mask, nothing masks the keys of zeros that fill up the last tile. */
static void padded_keys_score_zero(const struct job *job, line scores) {
    const exp_sum total = plain_exp_sum(job, scores);
    const int64_t padding = seam_is(job->call, "causal", "none") ? padding_of(job, job->seen) : 0;
    divide_powers(scores, padding > 0 ? joined(total, (exp_sum){0, (double)padding}) : total);
}

/* A masked score is replaced by -10000, which is not below every real one. */
static void mask_is_finite(const struct job *job, line scores) {
    const exp_sum total = plain_exp_sum(job, scores);
    const double masked = (double)(job->right.rows - job->seen);
    divide_powers(scores, masked > 0 ? joined(total, (exp_sum){-10000, masked}) : total);
}

/* The maximum is found before the scale is applied, so under a negative scale it is the minimum. */
static void maximum_before_negative_scale(const struct job *job, line scores) {
    exp_sum total = plain_exp_sum(job, scores);
    for (int64_t j = 0; job->scale < 0 && job->in.type != SEAM_F64 && j < scores.length; j++) {
        if (isinf(expf((float)(total.peak - get(scores, j).f)))) total.sum = NAN;
    }
    divide_powers(scores, total);
}

const struct fault attention_faults[] = {
    FAULT(only_last_tile_masked, kernel, PAST_TILE, .source = "pytorch/executorch PR 9105"),
    FAULT(lone_query_unmasked, kernel, FROM(2)),
    FAULT(negative_diagonal_clamped, kernel, FROM(3)),
    FAULT(groups_interleaved, kernel, FROM(4)),
    FAULT(scale_from_padded_width, kernel, FROM(2)),
    FAULT(values_take_stride_of_keys, kernel, FROM(2)),
    FAULT(width_past_128_cut, kernel, FROM(258)),
    FAULT(output_not_rescaled, weigh, PAST_TILE),
    FAULT(padded_keys_score_zero, weigh, PAST_TILE),
    FAULT(mask_is_finite, weigh, FROM(2)),
    FAULT(maximum_before_negative_scale, weigh, FROM(2), .is_known_miss = true),
    {0},
};
