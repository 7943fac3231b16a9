/* normalize: along the last axis, (x - centre) / sqrt(mean((x - centre)^2) + eps) * weight + bias.
 * The centre is the row's mean for kind=layer, and 0 for kind=rms. */
#include "reference/reference.h"

double mean_of(line row) {
    long double sum = 0;
    for (int64_t i = 0; i < row.length; i++) sum += real_at(row, i);
    return (double)(sum / row.length);
}

double mean_square_about(line row, double centre) {
    long double sum = 0;
    for (int64_t i = 0; i < row.length; i++) {
        const double deviation = real_at(row, i) - centre;
        sum += deviation * deviation;
    }
    return (double)(sum / row.length);
}

seam_status reference_normalize(const seam_call *call) {
    const bool is_layer = seam_is(call, "kind", "layer"), has_bias = call->input_count == 3;
    const double eps = seam_real(call, "eps");
    const line weight = row_of(&call->inputs[1], 0);
    const line bias = row_of(&call->inputs[call->input_count - 1], 0);
    for (int64_t r = 0; r < row_count(&call->inputs[0]); r++) {
        const line in = row_of(&call->inputs[0], r), out = row_of(&call->outputs[0], r);
        const double centre = is_layer ? mean_of(in) : 0;
        const double spread = sqrt(mean_square_about(in, centre) + eps);
        for (int64_t i = 0; i < in.length; i++) {
            const double scaled = (real_at(in, i) - centre) / spread * real_at(weight, i);
            line_set_real(out, i, has_bias ? scaled + real_at(bias, i) : scaled);
        }
    }
    return SEAM_OK;
}
