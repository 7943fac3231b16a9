/* A sample near an inner edge may fall on either side, so each edge bounds the count below it. */
#include "harness/ops/builtin/histogram.h"

typedef struct doubt {
    binning rule, clamped;
    seam_type precision;
    double margin;
    bool may_be_exact;
} doubt;

static bool is_power_of_two(double value) {
    int exponent = 0;
    return frexp(value, &exponent) == 0.5;
}

/* Whether a - b is exact in the precision, with no rounding hidden by the wide type either. */
static bool difference_is_exact(seam_type precision, long double a, long double b) {
    const long double gap = a - b;
    return gap + b == a && a - gap == b && gap == (double)gap && type_holds(precision, (double)gap);
}

static long double margin_for(const doubt *sample, long double x) {
    if (isinf(x) || (sample->may_be_exact && difference_is_exact(sample->precision, x, 0) &&
                     difference_is_exact(sample->precision, x, sample->rule.min))) {
        return 0;
    }
    return sample->margin * MAX(fabsl(x), MAX(fabs(sample->rule.min), fabs(sample->rule.max)));
}

/* Moves the expected counts as near to the observed ones as the bounds allow. */
static void accept_batch(const doubt *sample, line samples_in, const uint32_t *observed,
                         uint32_t *expected) {
    g_autofree int64_t *earliest = g_new0(int64_t, sample->rule.bins);
    g_autofree int64_t *latest = g_new0(int64_t, sample->rule.bins);
    for (int64_t i = 0; i < samples_in.length; i++) {
        const long double x = number_to_wide(samples_in.type, line_get(samples_in, i));
        if (bin_of(&sample->rule, x) < 0) continue;
        const long double margin = margin_for(sample, x);
        earliest[bin_of(&sample->clamped, x - margin)]++;
        latest[bin_of(&sample->clamped, x + margin)]++;
    }
    int64_t most = 0, least = 0, seen = 0, granted = 0;
    for (int64_t bin = 0; bin < sample->rule.bins; bin++) {
        most += earliest[bin];
        least += latest[bin];
        seen += observed[bin];
        expected[bin] = (uint32_t)(CLAMP(seen, least, most) - granted);
        granted = CLAMP(seen, least, most);
    }
}

void histogram_accept_equivalent(const experiment *data, const tensor *observed,
                                 const tensor *expected) {
    const binning rule = request_binning(&data->request);
    const seam_type precision = histogram_precision(&data->request);
    if (seam_is_integer(precision)) return;
    const doubt bounds = {
        .rule = rule,
        .clamped = {rule.bins, rule.min, rule.max, false, false},
        .precision = precision,
        .margin = histogram_margin(&data->request),
        .may_be_exact = is_power_of_two((double)rule.bins) &&
                        is_power_of_two(rule.max - rule.min) &&
                        difference_is_exact(precision, rule.max, rule.min),
    };
    const int64_t batches = desc_count(&expected[0].desc) / rule.bins;
    line batch = tensor_flat(&data->inputs[0]);
    batch.length /= MAX(batches, 1);
    for (int64_t b = 0; b < batches; b++, batch.start += batch.length * batch.step) {
        accept_batch(&bounds, batch, (const uint32_t *)observed[0].data + b * rule.bins,
                     (uint32_t *)expected[0].data + b * rule.bins);
    }
}
