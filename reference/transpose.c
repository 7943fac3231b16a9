/* transpose: a dense copy in which the axes `first` and `second` have changed places. */
#include "reference/reference.h"

seam_status reference_transpose(const seam_call *call) {
    const int64_t first = seam_int(call, "first"), second = seam_int(call, "second");
    const DLTensor *values = &call->inputs[0], *out = &call->outputs[0];
    int64_t strides[SEAM_MAX_RANK];
    for (int axis = 0; axis < values->ndim; axis++)
        strides[axis] = values->strides[axis == first ? second : axis == second ? first : axis];
    DLTensor swapped = *values;
    swapped.shape = out->shape;
    swapped.strides = strides;

    for (int64_t r = 0; r < row_count(out); r++) line_copy(row_of(out, r), row_of(&swapped, r));
    return SEAM_OK;
}
