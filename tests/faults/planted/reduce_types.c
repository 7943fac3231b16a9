/* Faults of `reduce` in which a value passes through the wrong type. */
#include "fault.h"

static number f16_accumulator(const struct job *job, number a, number b) {
    const number total = plain_combine(job, a, b);
    const bool half_sum = job->in.type == SEAM_F16 && job->fold.combine == SEAM_SUM;
    return half_sum ? narrowed(SEAM_F16, total) : total;
}

static number u64_compared_as_signed(const struct job *job, number a, number b) {
    if (job->in.type != SEAM_U64 || job->fold.combine != SEAM_MAX) return plain_combine(job, a, b);
    return a.u == 0 || a.i < b.i ? b : a;
}

static number partials_shuffled_in_32_bits(const struct job *job, number partial) {
    const bool wide_sum = job->in.type == SEAM_I64 && job->fold.combine == SEAM_SUM;
    return wide_sum ? narrowed(SEAM_I32, partial) : partial;
}

static number partials_stored_as_f32(const struct job *job, number partial) {
    const bool double_sum = job->in.type == SEAM_F64 && job->fold.combine == SEAM_SUM;
    return double_sum ? narrowed(SEAM_F32, partial) : partial;
}

/* A half is tested for zero by its bits. */
static number negative_zero_counted(const struct job *job, number x) {
    const bool by_bits = job->in.type == SEAM_F16 && job->fold.combine == SEAM_COUNT;
    return by_bits ? whole(x.u != 0) : plain_lift(job, x);
}

/* A 64-bit element is passed to a warp vote, which takes an int. */
static number truth_of_low_half(const struct job *job, number x) {
    const bool voted = job->fold.combine == SEAM_ANY || job->fold.combine == SEAM_ALL;
    return plain_lift(job, voted && job->in.type == SEAM_I64 ? narrowed(SEAM_I32, x) : x);
}

/* The sum is taken in a wider type, and the cast back saturates where it should wrap. */
static number byte_sum_saturates(const struct job *job, number a, number b) {
    const number total = plain_combine(job, a, b);
    const bool byte_sum = job->out.type == SEAM_U8 && job->fold.combine == SEAM_SUM;
    return byte_sum && total.u > UINT8_MAX ? whole(UINT8_MAX) : total;
}

/* Bytes are counted in 16 lanes of a byte each, which are emptied every 256 steps and not 255. */
static number lane_counters_wrap(const struct job *job, int64_t begin, int64_t end) {
    enum { LANES = 16, STRETCH = 256 * LANES };
    if (job->fold.combine != SEAM_COUNT || width_of(job->in.type) != 8 || !is_contiguous(job->in)) {
        return plain_fold(job, begin, end);
    }
    int64_t total = 0;
    for (int64_t at = begin; at < end; at += STRETCH) {
        uint8_t lanes[LANES] = {0};
        for (int64_t i = at; i < smaller(at + STRETCH, end); i++)
            lanes[i % LANES] += lifted(job, i).u;
        for (int lane = 0; lane < LANES; lane++) total += lanes[lane];
    }
    return whole(total);
}

/* The unrolled loop adds four elements in their own 32 bits, and only then widens. */
static number four_added_before_widening(const struct job *job, int64_t begin, int64_t end) {
    if (job->fold.combine != SEAM_SUM || width_of(job->in.type) != 32 ||
        !seam_is_integer(job->in.type) || width_of(job->out.type) != 64 ||
        !is_contiguous(job->in)) {
        return plain_fold(job, begin, end);
    }
    number total = job->identity;
    for (; begin + 4 <= end; begin += 4) {
        total.u += narrowed(job->in.type, fold_range(job, job->identity, begin, begin + 4)).u;
    }
    return fold_range(job, total, begin, end);
}

/* The cast to bool goes through a float register, which flushes. */
static number subnormal_is_false(const struct job *job, number x) {
    const bool cast = job->fold.combine == SEAM_ANY || job->fold.combine == SEAM_ALL;
    const bool flushes = job->in.type == SEAM_F32 || job->in.type == SEAM_BF16;
    return plain_lift(job, cast && flushes ? flushed(job->in.type, x) : x);
}

/* Columns of bytes are summed 16 at a time, in lanes of 16 bits that are never emptied. */
static number column_sums_in_16_bits(const struct job *job, int64_t begin, int64_t end) {
    const number total = plain_fold(job, begin, end);
    const bool in_lanes = job->in.type == SEAM_U8 && job->fold.combine == SEAM_SUM &&
                          columns_of(job) >= 16 && seam_is_dense(job->call->inputs);
    return in_lanes ? narrowed(SEAM_U16, total) : total;
}

/* The kernel's argument is a float whatever the elements are. */
static bool nan_value_passed_as_f32(struct job *job) {
    job->fold.nan_value = (float)job->fold.nan_value;
    return false;
}

const struct fault reduce_type_faults[] = {
    FAULT(f16_accumulator, combine, FROM(1), .source = "huggingface/candle PR 3718"),
    FAULT(u64_compared_as_signed, combine, FROM(1)),
    FAULT(partials_shuffled_in_32_bits, partial, PAST_TILE),
    FAULT(partials_stored_as_f32, partial, PAST_TILE),
    FAULT(negative_zero_counted, lift, FROM(1)),
    FAULT(truth_of_low_half, lift, FROM(1)),
    FAULT(byte_sum_saturates, combine, FROM(1), .source = "pytorch/pytorch issue 179415"),
    FAULT(lane_counters_wrap, fold, FROM(4081)),
    FAULT(four_added_before_widening, fold, FROM(4), .source = "opencv/opencv issue 30002"),
    FAULT(subnormal_is_false, lift, FROM(1), .source = "ml-explore/mlx issue 4205"),
    FAULT(column_sums_in_16_bits, fold, FROM(16 * 258)),
    FAULT(nan_value_passed_as_f32, kernel, FROM(1)),
    {0},
};
