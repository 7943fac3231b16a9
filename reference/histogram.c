/* histogram: for each batch, how many samples of the last two axes fall in each even bin. The bin
 * of x is floor((x - min) * bins / (max - min)), in exact arithmetic. */
#include "reference/exact.h"
#include "reference/reference.h"

binning binning_of(const seam_call *call) {
    return (binning){
        .bins = seam_int(call, "bins"),
        .min = seam_real(call, "min"),
        .max = seam_real(call, "max"),
        .drops = seam_is(call, "outside", "drop"),
        .is_open = seam_is(call, "upper", "open"),
    };
}

/* Whether x lies below the start of bin k: x * bins < min * (bins - k) + max * k. */
static bool is_below_edge(const binning *rule, long double x, int64_t k) {
    const long double factors[] = {x, -rule->min, -rule->max};
    const int64_t counts[] = {rule->bins, rule->bins - k, k};
    return exact_dot_is_negative(factors, counts);
}

int64_t bin_of(const binning *rule, long double x) {
    if (isnan(x)) return -1;
    if (x < rule->min) return rule->drops ? -1 : 0;
    if (x > rule->max) return rule->drops ? -1 : rule->bins - 1;
    if (x == rule->max) return rule->is_open ? -1 : rule->bins - 1;

    /* The estimate is off by far less than a thousandth of a bin, so only an edge is in doubt. */
    const double estimate = (double)(x - rule->min) * (double)rule->bins / (rule->max - rule->min);
    const int64_t edge = (int64_t)(estimate + 0.5);
    if (fabs(estimate - (double)edge) > 0.001) return (int64_t)estimate;
    return is_below_edge(rule, x, edge) ? edge - 1 : edge;
}

seam_status reference_histogram(const seam_call *call) {
    const DLTensor *in = &call->inputs[0], *out = &call->outputs[0];
    const binning rule = binning_of(call);
    const int64_t rows_per_batch = in->ndim == 1 ? 1 : in->shape[in->ndim - 2];
    uint32_t *counts = seam_data(out);
    memset(counts, 0, (size_t)seam_element_count(out) * sizeof *counts);

    for (int64_t r = 0; r < row_count(in); r++) {
        const line row = row_of(in, r);
        uint32_t *batch = counts + r / rows_per_batch * rule.bins;
        for (int64_t i = 0; i < row.length; i++) {
            const int64_t bin = bin_of(&rule, number_to_wide(row.type, line_get(row, i)));
            if (bin >= 0) batch[bin]++;
        }
    }
    return SEAM_OK;
}
