/* Tensors as plain values, for the operations that move data and so rearrange axes. */
#ifndef OPENCL_STRIDED_H
#define OPENCL_STRIDED_H

#include "views.h"

/* The rank is always the highest: the axes that a tensor lacks come last, with extent 1. */
typedef struct strided {
    cl_mem buffer;
    i64 byte_offset;
    DLDataType dtype;
    i64 shape[SEAM_MAX_RANK];
    i64 strides[SEAM_MAX_RANK];
} strided;

strided strided_of(const DLTensor *tensor);

/* A dense, row-major tensor of the shape that `tensor` has. */
strided make_dense(strided tensor);

strided swap_axes(strided tensor, int first, int second);

/* `tensor` with the extents of `like`. Any axis that had extent 1 is repeated. */
strided broadcast(strided tensor, strided like);

/* The part of `tensor` at position 0 of `axis`. */
strided first_slice(strided tensor, int axis);

/* The indices of a gather or a scatter, with those of form=take turned to lie along `axis`. */
strided indices_of(const seam_call *call, int axis);

i64 count_of(strided tensor);

/* The last axis with more than one element. Lines along it follow a dense tensor's memory. */
int inner_axis(strided tensor);

operand strided_lines(strided tensor, int axis);
grid_request strided_request(strided tensor, int axis);

#endif
