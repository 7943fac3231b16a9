/* equal: type and shape agree, and each pair of elements is both NaN, or compares equal, or is
 * floating and differs by less than `atol`. Strides and offsets never matter. */
#include "reference/reference.h"

static bool parts_equal(double a, double b, double atol) {
    return real_is_same(a, b) || fabs(a - b) < atol;
}

bool tensors_equal(const DLTensor *a, const DLTensor *b, double atol) {
    if (!seam_same_type_and_shape(a, b)) return false;
    for (int64_t r = 0; r < row_count(a); r++) {
        const line left = row_of(a, r), right = row_of(b, r);
        for (int64_t i = 0; i < left.length; i++) {
            const number x = line_get(left, i), y = line_get(right, i);
            if (x.integer != y.integer || !parts_equal(x.real, y.real, atol) ||
                !parts_equal(x.imaginary, y.imaginary, atol)) {
                return false;
            }
        }
    }
    return true;
}

seam_status reference_equal(const seam_call *call) {
    const bool equal = tensors_equal(&call->inputs[0], &call->inputs[1], seam_real(call, "atol"));
    line_set_integer(row_of(&call->outputs[0], 0), 0, equal);
    return SEAM_OK;
}
