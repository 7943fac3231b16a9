#include "fault.h"

static bool is_inside(const struct job *job, number x) {
    const double at = to_double(job->in.type, x);
    return at >= job->binning.min && at < job->binning.max;
}

/* Whether the limits are values of the samples' own signed type, as CUB's levels are. */
static bool has_typed_limits(const struct job *job) {
    const struct binning *b = &job->binning;
    const seam_type type = job->in.type;
    return seam_is_signed(type) && b->min == floor(b->min) && b->max == floor(b->max) &&
           b->min >= (double)lowest(type).i && b->max <= (double)highest(type).i;
}

static bool f16_refused(struct job *job) { return fail_if(job->in.type == SEAM_F16, job); }

static int64_t f16_subtraction(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_F16 || !is_inside(job, x)) return plain_bin(job, x);
    const double offset = narrowed(SEAM_F16, real(x.f - b->min)).f;
    return (int64_t)fmin(offset * (double)b->bins / (b->max - b->min), (double)b->bins - 1);
}

/* The fast path for bytes uses the sample as an index, and a negative one is lost. */
static int64_t signed_byte_as_index(const struct job *job, number x) {
    return job->in.type == SEAM_I8 && x.i < 0 ? NO_BIN : plain_bin(job, x);
}

/* max - min does not fit the samples' type. */
static int64_t range_overflows(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    const bool overflows = job->in.type == SEAM_I16 && b->max - b->min > INT16_MAX;
    return overflows && has_typed_limits(job) && is_inside(job, x) ? 0 : plain_bin(job, x);
}

/* The bin's number passes through the samples' type. */
static int64_t bin_held_in(seam_type type, const struct job *job, number x) {
    const int64_t bin = plain_bin(job, x);
    if (job->in.type != type) return bin;
    const double held = to_double(type, narrowed(type, from_double(type, (double)bin)));
    return held < 0 || held >= (double)job->binning.bins ? NO_BIN : (int64_t)held;
}

static int64_t bin_held_in_f16(const struct job *job, number x) {
    return bin_held_in(SEAM_F16, job, x);
}
static int64_t bin_held_in_bf16(const struct job *job, number x) {
    return bin_held_in(SEAM_BF16, job, x);
}
static int64_t bin_held_in_i16(const struct job *job, number x) {
    return bin_held_in(SEAM_I16, job, x);
}

static int64_t one_ulp_outside_counted(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type == SEAM_F32 && x.f == nextafterf((float)b->min, -INFINITY)) return 0;
    if (job->in.type == SEAM_F32 && x.f == nextafterf((float)b->max, INFINITY)) return b->bins - 1;
    return plain_bin(job, x);
}

static void counters_in_16_bits(const struct job *job) {
    for (int64_t bin = 0; bin < job->out.length; bin++) {
        put(job->out, bin, narrowed(SEAM_U16, get(job->out, bin)));
    }
}

static void counters_in_f32(const struct job *job) {
    for (int64_t bin = 0; bin < job->out.length; bin++) {
        put(job->out, bin, whole(smaller(get(job->out, bin).i, TWO_TO(24))));
    }
}

static int64_t closed_upper_edge_dropped(const struct job *job, number x) {
    const bool at_max = job->in.type == SEAM_F64 && x.f == job->binning.max;
    return at_max && !job->binning.clamp ? NO_BIN : plain_bin(job, x);
}

static int64_t nan_clamped_to_first_bin(const struct job *job, number x) {
    return job->binning.clamp && is_nan(job->in.type, x) ? 0 : plain_bin(job, x);
}

/* The bin is converted to int before it is clamped, and too large a float becomes INT_MIN. */
static int64_t conversion_before_clamp(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    const bool overflows = job->in.type == SEAM_F32 && b->clamp &&
                           (x.f - b->min) * (double)b->bins / (b->max - b->min) >= 0x1p31;
    return overflows ? 0 : plain_bin(job, x);
}

static number i64_binned_as_double(const struct job *job, number x) {
    const bool rounded = job->in.type == SEAM_I64 && (double)x.i < 0x1p63;
    return rounded ? whole((int64_t)(double)x.i) : x;
}

/* (x - min) × bins is formed in 32 bits. */
static int64_t scaled_offset_wraps(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_I32 || !has_typed_limits(job) || !is_inside(job, x)) {
        return plain_bin(job, x);
    }
    return (uint32_t)((x.i - (int64_t)b->min) * b->bins) / (int64_t)(b->max - b->min);
}

static bool fractional_limit_truncated(struct job *job) {
    job->binning.fixed_min -= job->binning.min > 0 ? job->binning.fixed_min % TWO_TO(16) : 0;
    return false;
}

/* The width of a bin is an integer, though the bins do not divide the range. */
static int64_t bin_width_truncated(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_I32 || !has_typed_limits(job) || !is_inside(job, x))
        return plain_bin(job, x);
    const int64_t width = (int64_t)(b->max - b->min) / b->bins;
    return width == 0 ? plain_bin(job, x) : smaller((x.i - (int64_t)b->min) / width, b->bins - 1);
}

/* Only the upper clamp takes effect, and a bin below -1 wraps round into the range. */
static int64_t far_underflow_wraps(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_F64 || !b->clamp) return plain_bin(job, x);
    const double bin = floor((x.f - b->min) * (double)b->bins / (b->max - b->min));
    return bin < -1 && bin > INT32_MIN ? ((int64_t)bin % b->bins + b->bins) % b->bins
                                       : plain_bin(job, x);
}

/* The limits are checked in the samples' type, where a large max wraps to below min. */
static bool limits_checked_in_i8(struct job *job) {
    const struct binning *b = &job->binning;
    const bool wraps = job->in.type == SEAM_I8 && b->max > INT8_MAX;
    return fail_if(wraps && (int8_t)(b->fixed_max >> 16) < (int8_t)(b->fixed_min >> 16), job);
}

/* A guard against overflow in 32 bits turns away narrow samples with very many bins. */
static bool wide_product_refused(struct job *job) {
    const struct binning *b = &job->binning;
    const bool narrow = job->in.type == SEAM_I16 || job->in.type == SEAM_U16;
    return fail_if(narrow && b->max - b->min <= 0x1p16 &&
                       (b->max - b->min) * (double)(b->bins - 1) > 0x1p32,
                   job);
}

/* The test for "on the closed edge" rounds to a millionth of a bin. */
static int64_t closed_edge_fuzzed(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    const bool near = job->in.type == SEAM_F64 && b->closed && x.f > b->max &&
                      x.f - b->max < 1e-6 * (b->max - b->min) / (double)b->bins;
    return near ? b->bins - 1 : plain_bin(job, x);
}

/* An integer's place in the range is found as a fraction, which may fall just short of its edge. */
static int64_t integer_edge_rounded_down(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_U16 || !is_inside(job, x)) return plain_bin(job, x);
    return smaller((int64_t)(((double)x.i - b->min) / (b->max - b->min) * (double)b->bins),
                   b->bins - 1);
}

/* A sample just below max rounds up to bin `bins`, and is dropped as if outside. */
static int64_t rounded_past_last_bin(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_F32 || b->clamp || !is_inside(job, x)) return plain_bin(job, x);
    const float scale = (float)b->bins / (float)(b->max - b->min);
    return (float)(x.f - b->min) * scale >= (float)b->bins ? NO_BIN : plain_bin(job, x);
}

/* Repeats of a bin are added when the bin changes, which in a uniform full tile it never does. */
static void uniform_tile_never_flushed(const struct job *job) {
    for (int64_t at = 0; at + job->tile <= job->in.length; at += job->tile) {
        const int64_t bin = plain_bin(job, get(job->in, at));
        int64_t same = 1;
        while (same < job->tile && plain_bin(job, get(job->in, at + same)) == bin) same++;
        if (bin != NO_BIN && same == job->tile)
            put(job->out, bin, whole(get(job->out, bin).i - same));
    }
}

/* A range narrower than a float's epsilon is taken as empty, and widened by 1/2 each way. */
static bool narrow_range_taken_as_empty(struct job *job) {
    struct binning *b = &job->binning;
    if (is_floating(job->in.type) && b->max - b->min < 0x1p-23) {
        b->min -= 0.5;
        b->max += 0.5;
    }
    return false;
}

/* Halves are tested against the limits as ordered integers, where -0.0 is below 0. */
static int64_t negative_zero_below_range(const struct job *job, number x) {
    const bool below =
        job->in.type == SEAM_F16 && job->binning.min == 0 && x.f == 0 && signbit(x.f);
    return below && !job->binning.clamp ? NO_BIN : plain_bin(job, x);
}

/* The table from byte to bin is kept for the next call with these bins, whatever its edge rules. */
static bool byte_table_kept_across_rules(struct job *job) {
    static struct binning kept;
    struct binning *b = &job->binning;
    if (job->in.type != SEAM_U8) return false;
    if (kept.bins == b->bins && kept.min == b->min && kept.max == b->max) *b = kept;
    kept = *b;
    return false;
}

/* With bins one unit wide, (x - min) × bins is formed in an int, and a negative result is dropped.
 */
static int64_t unit_bins_lose_upper_part(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    const int64_t bin = plain_bin(job, x);
    const bool unit = job->in.type == SEAM_I32 && b->max - b->min == (double)b->bins;
    return unit && bin * b->bins > INT32_MAX ? NO_BIN : bin;
}

/* The edges are cut to integers. Where bins are narrower than 1, a sample takes the last that
 * starts on it. */
static int64_t narrow_bins_share_an_edge(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (job->in.type != SEAM_U16 || b->max - b->min >= (double)b->bins || !is_inside(job, x))
        return plain_bin(job, x);
    const double next = ceil(((double)x.i + 1 - b->min) * (double)b->bins / (b->max - b->min));
    return smaller((int64_t)next, b->bins) - 1;
}

/* For bytes, a range that starts at a negative fraction has both limits cut to integers. */
static bool centred_bins_cut_to_integers(struct job *job) {
    struct binning *b = &job->binning;
    if (job->in.type == SEAM_U8 && b->min < 0 && b->min != floor(b->min) && b->max >= 1) {
        b->fixed_min -= b->fixed_min % TWO_TO(16);
        b->fixed_max -= b->fixed_max % TWO_TO(16);
    }
    return false;
}

/* The number of bins in the scale is cast to the type of the limits. */
static bool bin_count_cast_to_i8(struct job *job) {
    if (job->in.type == SEAM_I8 && has_typed_limits(job))
        job->binning.bins = larger((int8_t)job->binning.bins, 1);
    return false;
}

const struct fault histogram_faults[] = {
    FAULT(f16_refused, kernel, FROM(1), .source = "arrayfire/arrayfire, f16 histogram"),
    FAULT(f16_subtraction, bin, FROM(2), .source = "arrayfire/arrayfire, f16 histogram"),
    FAULT(signed_byte_as_index, bin, FROM(1), .source = "NVIDIA/cccl issue 10977"),
    FAULT(range_overflows, bin, FROM(2), .source = "NVIDIA/cccl issue 10975"),
    FAULT(bin_held_in_f16, bin, FROM(2050), .source = "NVIDIA/cccl issue 10976"),
    FAULT(bin_held_in_bf16, bin, FROM(258), .source = "NVIDIA/cccl issue 10976"),
    FAULT(bin_held_in_i16, bin, FROM(32769), .source = "NVIDIA/cccl issue 10976"),
    FAULT(one_ulp_outside_counted, bin, FROM(1), .source = "pytorch/pytorch PR 195447"),
    FAULT(counters_in_16_bits, after, FROM(TWO_TO(16))),
    FAULT(counters_in_f32, after, FROM(TWO_TO(24) + 1)),
    FAULT(closed_upper_edge_dropped, bin, FROM(1)),
    FAULT(nan_clamped_to_first_bin, bin, FROM(1)),
    FAULT(conversion_before_clamp, bin, FROM(2)),
    FAULT(i64_binned_as_double, load, FROM(1)),
    FAULT(scaled_offset_wraps, bin, FROM(2)),
    FAULT(fractional_limit_truncated, kernel, FROM(1)),
    FAULT(bin_width_truncated, bin, FROM(2), .source = "NVIDIA/cub issue 489"),
    FAULT(far_underflow_wraps, bin, FROM(2), .source = "scikit-hep/cuda-histogram issue 59"),
    FAULT(limits_checked_in_i8, kernel, FROM(1), .source = "pytorch/pytorch PR 139372"),
    FAULT(wide_product_refused, kernel, FROM(TWO_TO(16) + 2), .source = "NVIDIA/cccl issue 11121"),
    FAULT(closed_edge_fuzzed, bin, FROM(1), .source = "numpy/numpy issue 10864"),
    FAULT(integer_edge_rounded_down, bin, FROM(2), .source = "boostorg/histogram issue 336"),
    FAULT(rounded_past_last_bin, bin, FROM(1)),
    FAULT(uniform_tile_never_flushed, after, FROM_TILES(1, 0)),
    FAULT(narrow_range_taken_as_empty, kernel, FROM(1)),
    FAULT(negative_zero_below_range, bin, FROM(1)),
    FAULT(byte_table_kept_across_rules, kernel, FROM(1)),
    FAULT(unit_bins_lose_upper_part, bin, FROM(1), .source = "cupy/cupy issue 7698"),
    FAULT(narrow_bins_share_an_edge, bin, FROM(2), .source = "opencv/opencv issue 11544"),
    FAULT(centred_bins_cut_to_integers, kernel, FROM(1), .source = "opencv/opencv issue 21595"),
    FAULT(bin_count_cast_to_i8, kernel, FROM(128), .source = "NVIDIA/cccl PR 6908"),
    {0},
};
