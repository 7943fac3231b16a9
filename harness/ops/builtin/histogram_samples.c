/* Samples placed by the bins, and kept to what the judge can decide. */
#include "harness/ops/builtin/histogram.h"

typedef struct sampler {
    samples kind;
    seam_type type;
    binning rule;
    double margin;
    __int128 lowest, highest; /* of an integer type */
} sampler;

static uint64_t clamp_integer(const sampler *source, __int128 value) {
    return (uint64_t)CLAMP(value, source->lowest, source->highest);
}

/* The element nearest to the point that lies `share` of the way from min to max. */
static uint64_t point_bits(const sampler *source, double share) {
    const double point = source->rule.min + share * (source->rule.max - source->rule.min);
    if (!seam_is_integer(source->type)) return bits_of(source->type, point);
    if (fabs(point) < 0x1p62) return clamp_integer(source, (int64_t)floor(point));
    return clamp_integer(source, (__int128)CLAMP(point, -0x1p70, 0x1p70));
}

/* On edge `k`, or `steps` representable values away from it. */
static uint64_t edge_bits(const sampler *source, int64_t k, int steps) {
    if (seam_is_integer(source->type)) {
        const __int128 min = (__int128)(CLAMP(source->rule.min, -0x1p70, 0x1p70) * 0x1p16);
        const __int128 max = (__int128)(CLAMP(source->rule.max, -0x1p70, 0x1p70) * 0x1p16);
        return clamp_integer(source, ((min + (max - min) * k / source->rule.bins) >> 16) + steps);
    }
    const uint64_t bits = point_bits(source, (double)k / (double)source->rule.bins);
    const uint64_t magnitude = bits & (sign_bit(source->type) - 1);
    if (magnitude <= 1) return bits_of(source->type, steps * 0x1p-12);
    const uint64_t infinite = bits_of(source->type, INFINITY);
    return magnitude >= infinite ? bits : bits + (uint64_t)(int64_t)steps;
}

static uint64_t sample_bits(const sampler *source, int64_t index, uint64_t bits) {
    const double bins = (double)source->rule.bins, unit = random_unit(bits);
    const int steps = (int)(bits % 3) - 1;
    switch (source->kind) {
    case SAMPLES_CENTRES:
        return point_bits(source, ((double)(index % source->rule.bins) + 0.5) / bins);
    case SAMPLES_BEYOND: return point_bits(source, 1.5 * unit - 0.25);
    case SAMPLES_SKEWED:
        return point_bits(source, bits & 15 ? (floor(bins * 0.7) + 0.5) / bins : unit);
    case SAMPLES_LIMITS: return edge_bits(source, unit < 0.5 ? 0 : source->rule.bins, steps);
    case SAMPLES_EDGES: {
        const int64_t k = (int64_t)(unit * (bins + 1));
        if (bits >> 4 & 1) return edge_bits(source, k, steps);
        return point_bits(source,
                          (double)k / bins + steps * 1.5 * source->margin); /* just past doubt */
    }
    default: return point_bits(source, unit);
    }
}

void histogram_fill(const test_case *test, const tensor *main) {
    if (test->settings[SET_PATTERN] == SAMPLES_FILL) {
        fill_tensor(test, main);
        return;
    }
    const line all = tensor_flat(main);
    const binning rule = request_binning(&test->request);
    const double reach = MAX(fabs(rule.min), fabs(rule.max));
    const sampler source = {
        .kind = test->settings[SET_PATTERN],
        .type = all.type,
        .rule = rule,
        .margin = histogram_margin(&test->request) * reach / (rule.max - rule.min),
        .lowest = (int64_t)number_lowest(all.type).integer,
        .highest = number_highest(all.type).integer,
    };
    const uint64_t seed = case_stream(test, STREAM_PATTERN);
    for (int64_t i = 0; i < all.length; i++) {
        line_set_integer(all, i, sample_bits(&source, i, random_at(seed, i)));
    }
}

/* Drops digits toward zero until an f32 holds it. */
static number cut_to_f32(seam_type type, number x) {
    if (!seam_is_integer(type)) return (number){.real = (float)x.real};
    const bool is_negative = seam_is_signed(type) && (int64_t)x.integer < 0;
    uint64_t magnitude = is_negative ? -x.integer : x.integer;
    const int dropped = MAX(64 - __builtin_clzll(magnitude | 1) - type_digits(SEAM_F32), 0);
    magnitude = magnitude >> dropped << dropped;
    return (number){.integer = is_negative ? -magnitude : magnitude};
}

/* Whether a sample is counted at all must not hang on rounding, and no formula may overflow or
 * underflow on it. */
void histogram_finish(const test_case *test, const tensor *inputs) {
    const line all = tensor_flat(&inputs[0]);
    const binning rule = request_binning(&test->request);
    const seam_type precision = histogram_precision(&test->request);
    const bool narrows = type_digits(precision) < type_digits(all.type);
    if (seam_is_integer(all.type) && !narrows) return;
    const double reach = MAX(fabs(rule.min), fabs(rule.max));
    const double near = 4 * histogram_margin(&test->request) * reach;
    const double most = precision == SEAM_F16 ? 4 * reach : MAX(0x1p70, reach);
    const double least = all.type == SEAM_F16 ? 0x1p-14 : 0x1p-60;
    const bool keeps_tiny = test->settings[SET_FILL] == FILL_SUBNORMAL;
    for (int64_t i = 0; i < all.length; i++) {
        const number x = line_get(all, i);
        const double value = (double)number_to_wide(all.type, x), magnitude = fabs(x.real);
        if (narrows && MIN(fabs(value - rule.min), fabs(value - rule.max)) <= near) {
            line_set(all, i, cut_to_f32(all.type, x));
        }
        if (magnitude > most && isfinite(magnitude)) {
            line_set(all, i, (number){.real = copysign(most, x.real)});
        } else if (magnitude != 0 && magnitude < least && !keeps_tiny) {
            line_set(all, i, (number){.real = copysign(0, x.real)});
        }
    }
}
