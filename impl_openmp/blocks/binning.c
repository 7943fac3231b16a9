#include "blocks/binning.h"

#include <math.h>

__extension__ typedef __int128 wide;

/* The greatest power of two, at most 1, of which both limits are multiples. */
static double common_unit(double min, double max) {
    double unit = 1;
    while (min / unit != floor(min / unit) || max / unit != floor(max / unit)) unit /= 2;
    return unit;
}

binning binning_of(const seam_call *call) {
    binning rule = {.bins = (int32_t)seam_int(call, "bins"),
                    .min = seam_real(call, "min"),
                    .max = seam_real(call, "max"),
                    .lowest = -INFINITY,
                    .highest = INFINITY,
                    .drops = seam_is(call, "outside", "drop"),
                    .closed = seam_is(call, "upper", "closed")};
    rule.scale = rule.bins / (rule.max - rule.min);
    if (rule.drops) {
        rule.lowest = rule.min;
        rule.highest = rule.closed ? rule.max : nextafter(rule.max, -INFINITY);
    }
    if (!seam_is_integer(seam_type_of(&call->inputs[0]))) return rule;

    /* An integer's position is a multiple of 1 / steps. Half of that lifts a sample on an edge
     * clear of the rounding errors, and lifts no other across one. */
    const double steps = (rule.max - rule.min) / common_unit(rule.min, rule.max);
    if (steps * rule.bins < 0x1p50 && fmax(-rule.min, rule.max) < 0x1p53) {
        rule.nudge = 0.5 / steps;
    } else {
        rule.needs_exact = seam_is(call, "precision", "input");
    }
    return rule;
}

/* A whole number. One beyond any sample times any number of bins stays beyond them. */
static wide to_wide(double x) { return (wide)fmax(-0x1p100, fmin(x, 0x1p100)); }

/* The least whole number not below bins times the lower edge of `bin`. */
static wide scaled_edge(const binning *rule, int32_t bin) {
    const double a = rule->min * (rule->bins - bin);
    const double b = rule->max * bin;
    const double sum = a + b;
    if (sum != floor(sum) || fabs(sum) >= 0x1p100) return to_wide(ceil(sum));
    const double from_b = sum - a; /* Knuth's two-sum recovers what `sum` rounded away */
    return to_wide(sum) + to_wide(ceil((a - (sum - from_b)) + (b - from_b)));
}

/* `x` is within the limits. They differ by 2^-24 of their size at least, so an estimate from its
 * nearest double is off by under bins * 2^-27, and only one that near an edge needs checking. */
static int32_t bin_inside(const binning *rule, wide x, double nearest) {
    const double position = (nearest - rule->min) * rule->scale;
    int32_t bin = position < rule->bins ? (int32_t)(position > 0 ? position : 0) : rule->bins - 1;
    if (fabs(position - bin - 0.5) < 0.5 - rule->bins * 0x1p-27) return bin;
    while (bin > 0 && x * rule->bins < scaled_edge(rule, bin)) bin--;
    while (bin + 1 < rule->bins && x * rule->bins >= scaled_edge(rule, bin + 1)) bin++;
    return bin;
}

static wide sample_at(const void *samples, int64_t i, seam_type type) {
    if (type == SEAM_I32) return ((const int32_t *)samples)[i];
    if (type == SEAM_U32) return ((const uint32_t *)samples)[i];
    if (type == SEAM_I64) return ((const int64_t *)samples)[i];
    return ((const uint64_t *)samples)[i];
}

void bin_exactly(int32_t *bins, const void *samples, int64_t count, seam_type type,
                 const binning *rule) {
    const wide first = to_wide(ceil(rule->min));
    const wide last = rule->closed ? to_wide(floor(rule->max)) : to_wide(ceil(rule->max)) - 1;
    for (int64_t i = 0; i < count; i++) {
        const wide x = sample_at(samples, i, type);
        if (x < first) {
            bins[i] = rule->drops ? rule->bins : 0;
        } else if (x > last) {
            bins[i] = rule->drops ? rule->bins : rule->bins - 1;
        } else {
            bins[i] =
                bin_inside(rule, x, type == SEAM_U64 ? (double)(uint64_t)x : (double)(int64_t)x);
        }
    }
}
