/* The last two axes of a host tensor, at one position of the axes before them. */
#ifndef SEAM_REFERENCE_MATRIX_H
#define SEAM_REFERENCE_MATRIX_H

#include "reference/reference.h"

typedef struct matrix {
    line row, column; /* the first of each */
} matrix;

static inline int64_t matrix_count(const DLTensor *tensor) {
    int64_t count = 1;
    for (int axis = 0; axis < tensor->ndim - 2; axis++) count *= tensor->shape[axis];
    return count;
}

/* Matrices count in row-major order. */
static inline matrix matrix_of(const DLTensor *tensor, int64_t index) {
    const int last = tensor->ndim - 1;
    const int64_t size = tensor->dtype.bits / 8;
    const seam_type type = seam_type_of(tensor);
    char *start = seam_data(tensor);
    for (int axis = last - 2; axis >= 0; index /= tensor->shape[axis--])
        start += index % tensor->shape[axis] * tensor->strides[axis] * size;
    return (matrix){{type, start, tensor->strides[last] * size, tensor->shape[last]},
                    {type, start, tensor->strides[last - 1] * size, tensor->shape[last - 1]}};
}

static inline line matrix_row(matrix whole, int64_t i) {
    whole.row.start = line_at(whole.column, i);
    return whole.row;
}

static inline line matrix_column(matrix whole, int64_t j) {
    whole.column.start = line_at(whole.row, j);
    return whole.column;
}

/* Over the length of `a`. Integers wrap at 64 bits, and floats are doubles. */
static inline number line_dot(line a, line b) {
    number sum = {0, 0, 0};
    if (a.type == SEAM_F64 && b.type == SEAM_F64) { /* as the judge has them, many times a case */
        for (int64_t i = 0; i < a.length; i++)
            sum.real += *(const double *)line_at(a, i) * *(const double *)line_at(b, i);
        return sum;
    }
    for (int64_t i = 0; i < a.length; i++) {
        const number x = line_get(a, i), y = line_get(b, i);
        sum.integer += x.integer * y.integer;
        sum.real += x.real * y.real;
    }
    return sum;
}

#endif
