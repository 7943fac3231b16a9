/* Faults of `softmax`. */
#include "fault.h"

/* The sum about another peak, as f32 holds it: it may overflow, or vanish. */
static exp_sum in_f32_about(exp_sum total, double peak) {
    return (exp_sum){peak, (float)(total.sum * exp(total.peak - peak))};
}

static exp_sum maximum_not_subtracted(const struct job *job, line logits) {
    const exp_sum total = plain_exp_sum(job, logits);
    return logits.type == SEAM_F32 && total.peak > 0 ? in_f32_about(total, 0) : total;
}

/* In the kernel for columns, the search for the maximum starts from 0. */
static exp_sum column_maximum_starts_at_zero(const struct job *job, line logits) {
    const exp_sum total = plain_exp_sum(job, logits);
    const bool raised = logits.type != SEAM_F64 && !is_last_axis(job) && total.peak < 0;
    return raised ? in_f32_about(total, 0) : total;
}

/* In a row too short to occupy every thread, the idle ones subtract -inf from -inf. */
static exp_sum idle_threads_give_nan(const struct job *job, line logits) {
    const int64_t busy = logits.type == SEAM_F32 ? 1024 : logits.type == SEAM_BF16 ? 2048 : 0;
    return job->takes_log && logits.length < busy ? (exp_sum){0, NAN} : plain_exp_sum(job, logits);
}

/* The running maximum is still -inf after a first tile that is all masked. */
static exp_sum masked_first_tile_gives_nan(const struct job *job, line logits) {
    const bool masked = logits.length > job->tile && exp_sum_of(logits, 0, job->tile).sum == 0;
    return masked ? (exp_sum){0, NAN} : plain_exp_sum(job, logits);
}

/* The exponential clamps its argument, and the logarithm is taken of its result. */
static void clamp_reaches_logarithm(const struct job *job) {
    for (int64_t i = 0; job->takes_log && job->out.type != SEAM_F64 && i < job->out.length; i++) {
        if (get(job->out, i).f < -88) put(job->out, i, real(-88));
    }
}

/* The loop for the last, ragged tile raises the maximum, and leaves the sum so far as it was. */
static exp_sum tail_does_not_rescale(const struct job *job, line logits) {
    if (!has_ragged_tile(job, logits.length)) return plain_exp_sum(job, logits);
    const int64_t tail_start = logits.length / job->tile * job->tile;
    exp_sum body = plain_exp_sum(job, slice(logits, 0, tail_start));
    const exp_sum tail = exp_sum_of(logits, tail_start, logits.length);
    body.peak = fmax(body.peak, tail.peak);
    return joined(body, tail);
}

/* The lanes past the end of the last tile load 0, not -inf. */
static exp_sum padding_counts_as_zero(const struct job *job, line logits) {
    const exp_sum total = plain_exp_sum(job, logits);
    const int64_t padding = padding_of(job, logits.length);
    return padding > 0 ? joined(total, (exp_sum){0, (double)padding}) : total;
}

static exp_sum f16_accumulator(const struct job *job, line logits) {
    exp_sum total = plain_exp_sum(job, logits);
    if (logits.type != SEAM_F16) return total;
    total.sum = 0;
    for (int64_t i = 0; i < logits.length; i++) {
        total.sum = narrowed(SEAM_F16, real(total.sum + exp(get(logits, i).f - total.peak))).f;
    }
    return total;
}

/* Two short rows share a warp, and each drops the other's terms by multiplying them by 0. */
static exp_sum nan_spills_into_paired_row(const struct job *job, line logits) {
    exp_sum total = plain_exp_sum(job, logits);
    const int64_t pair = job->line_index ^ 1;
    if (logits.length <= 16 && pair < job->line_count && is_last_axis(job)) {
        const exp_sum other = plain_exp_sum(job, line_of(job->call->inputs, job->axis, pair));
        total.sum += other.sum == 0 ? NAN : 0 * other.sum;
    }
    return total;
}

/* The row's number times its stride is an int. */
static bool row_offset_wraps(struct job *job) {
    char *start = seam_data(job->call->inputs);
    const int64_t size = (int64_t)seam_type_size(job->in.type);
    job->in.at = start + (int32_t)((job->in.at - start) / size) * size;
    return false;
}

/* The launch counts elements in 32 bits, and never reaches the rows that start past them. */
static bool rows_past_32_bits_unwritten(struct job *job) {
    return is_last_axis(job) && job->line_index * job->in.length >= TWO_TO(32);
}

const struct fault softmax_faults[] = {
    FAULT(maximum_not_subtracted, exp_sum, FROM(1),
          .source = "NVIDIA/DeepLearningExamples issue 169"),
    FAULT(column_maximum_starts_at_zero, exp_sum, FROM(1)),
    FAULT(idle_threads_give_nan, exp_sum, FROM(1), .source = "torch-mojo-backend PR 319"),
    FAULT(masked_first_tile_gives_nan, exp_sum, PAST_TILE, .source = "torch-mojo-backend PR 319"),
    FAULT(clamp_reaches_logarithm, after, FROM(2), .source = "tenstorrent/tt-metal issue 56056"),
    FAULT(tail_does_not_rescale, exp_sum, PAST_TILE),
    FAULT(padding_counts_as_zero, exp_sum, PAST_TILE),
    FAULT(f16_accumulator, exp_sum, FROM(2)),
    FAULT(nan_spills_into_paired_row, exp_sum, FROM(2)),
    FAULT(row_offset_wraps, kernel, FROM(2)),
    FAULT(rows_past_32_bits_unwritten, kernel, FROM(TWO_TO(32) + 1),
          .source = "pytorch/pytorch issue 84144"),
    {0},
};
