/* softmax: exp(x) over the sum of exp(x) along `axis`, or the logarithm of that. A line that is all
 * -inf, or holds +inf or NaN, comes out as NaN here, and may give anything. */
#include "reference/reference.h"

#include <stdlib.h>

static void softmax_line(line out, line in, bool takes_log, double *powers) {
    double greatest = -INFINITY;
    for (int64_t i = 0; i < in.length; i++) {
        if (real_at(in, i) > greatest) greatest = real_at(in, i);
    }
    long double total = 0;
    for (int64_t i = 0; i < in.length; i++) powers[i] = exp(real_at(in, i) - greatest);
    for (int64_t i = 0; i < in.length; i++) total += powers[i];
    const double sum = (double)total, log_sum = log(sum);
    for (int64_t i = 0; i < in.length; i++)
        line_set_real(out, i, takes_log ? real_at(in, i) - greatest - log_sum : powers[i] / sum);
}

seam_status reference_softmax(const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    if (seam_element_count(values) == 0) return SEAM_OK;
    const int axis = (int)seam_int(call, "axis");
    const bool takes_log = seam_int(call, "log") != 0;
    double *powers = malloc((size_t)values->shape[axis] * sizeof *powers);
    if (powers == NULL) return SEAM_OUT_OF_MEMORY;
    for (int64_t l = 0; l < seam_line_count(values, axis); l++)
        softmax_line(line_of(&call->outputs[0], axis, l), line_of(values, axis, l), takes_log,
                     powers);
    free(powers);
    return SEAM_OK;
}
