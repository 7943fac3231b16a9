#include "strided.h"

strided strided_of(const DLTensor *tensor) {
    strided out = {
        .buffer = tensor->data, .byte_offset = (i64)tensor->byte_offset, .dtype = tensor->dtype};
    for (int axis = 0; axis < SEAM_MAX_RANK; axis++) {
        out.shape[axis] = axis < tensor->ndim ? tensor->shape[axis] : 1;
        out.strides[axis] = axis < tensor->ndim ? tensor->strides[axis] : 0;
    }
    return out;
}

strided make_dense(strided tensor) {
    i64 stride = 1;
    for (int axis = SEAM_MAX_RANK - 1; axis >= 0; axis--) {
        tensor.strides[axis] = stride;
        stride *= tensor.shape[axis];
    }
    return tensor;
}

strided swap_axes(strided tensor, int first, int second) {
    strided out = tensor;
    out.shape[first] = tensor.shape[second];
    out.strides[first] = tensor.strides[second];
    out.shape[second] = tensor.shape[first];
    out.strides[second] = tensor.strides[first];
    return out;
}

strided broadcast(strided tensor, strided like) {
    for (int axis = 0; axis < SEAM_MAX_RANK; axis++) {
        if (tensor.shape[axis] == 1) tensor.strides[axis] = 0;
        tensor.shape[axis] = like.shape[axis];
    }
    return tensor;
}

strided first_slice(strided tensor, int axis) {
    tensor.shape[axis] = 1;
    return tensor;
}

strided indices_of(const seam_call *call, int axis) {
    const strided indices = strided_of(&call->inputs[1]);
    return seam_is(call, "form", "take") ? swap_axes(indices, 0, axis) : indices;
}

/* It points into `tensor`. */
static DLTensor as_tensor(strided *tensor) {
    return (DLTensor){.data = tensor->buffer,
                      .ndim = SEAM_MAX_RANK,
                      .dtype = tensor->dtype,
                      .shape = tensor->shape,
                      .strides = tensor->strides,
                      .byte_offset = (u64)tensor->byte_offset};
}

i64 count_of(strided tensor) {
    const DLTensor described = as_tensor(&tensor);
    return seam_element_count(&described);
}

int inner_axis(strided tensor) {
    int axis = SEAM_MAX_RANK - 1;
    while (axis > 0 && tensor.shape[axis] == 1) axis--;
    return axis;
}

operand strided_lines(strided tensor, int axis) {
    const DLTensor described = as_tensor(&tensor);
    return lines_along(&described, axis);
}

grid_request strided_request(strided tensor, int axis) {
    const DLTensor described = as_tensor(&tensor);
    return request_along(&described, axis);
}
