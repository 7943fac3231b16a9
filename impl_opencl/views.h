/* Describes tensors to kernels. */
#ifndef OPENCL_VIEWS_H
#define OPENCL_VIEWS_H

#include "grid.h"

#include <seam/tensor.h>

/* A view, and the buffer that it looks into. */
typedef struct operand {
    cl_mem buffer;
    view view;
} operand;

format format_of(const DLTensor *tensor);

/* The layout of the axes from `first` up to `stop`, leaving out `skipped`, which may be -1. */
layout layout_of(const DLTensor *tensor, int first, int stop, int skipped);

/* The lines of a tensor along `axis`. */
operand lines_along(const DLTensor *tensor, int axis);

/* How many of a tensor's `lines` follow one another at its pitch. */
i64 band_of(operand tensor, i64 lines);

/* A tensor with each element as a line, for kernels that locate elements themselves. */
operand each_element(const DLTensor *tensor);

/* Dense lines of `length` elements, somewhere in a buffer. */
operand dense_lines(cl_mem buffer, i64 byte_offset, format element, i64 length);

/* How to split the lines of a tensor along `axis`. */
grid_request request_along(const DLTensor *tensor, int axis);

#endif
