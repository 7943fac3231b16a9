/* gradient: the derivative along the last axis but one, then along the last. Inside it is
 * (x[i+1] - x[i-1]) / 2, at the ends a one-sided difference, and along an extent of 1 it is 0. */
#include "reference/reference.h"

/* Rounds as the input's own type would. */
static double slope(seam_type type, double after, double before, int64_t distance) {
    if (distance == 0) return 0;
    if (part_type(type) == SEAM_F32) return ((float)after - (float)before) / (float)distance;
    return (after - before) / (double)distance;
}

static void differentiate(line in, line out) {
    for (int64_t i = 0; i < in.length; i++) {
        const int64_t left = i > 0 ? i - 1 : i, right = i + 1 < in.length ? i + 1 : i;
        const number before = line_get(in, left), after = line_get(in, right);
        const number derivative = {
            .real = slope(in.type, after.real, before.real, right - left),
            .imaginary = slope(in.type, after.imaginary, before.imaginary, right - left),
        };
        line_set(out, i, derivative);
    }
}

seam_status reference_gradient(const seam_call *call) {
    const DLTensor *in = &call->inputs[0];
    for (int output = 0; output < 2; output++) {
        const int axis = in->ndim - 2 + output;
        for (int64_t l = 0; l < seam_line_count(in, axis); l++) {
            differentiate(line_of(in, axis, l), line_of(&call->outputs[output], axis, l));
        }
    }
    return SEAM_OK;
}
