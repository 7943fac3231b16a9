/* Reading any layout. Kernels see only dense tiles; whatever is not dense is copied into one. */
#ifndef OPENMP_STRIDED_H
#define OPENMP_STRIDED_H

#include "blocks/simd.h"
#include "launch.h"

#include <seam/tensor.h>

/* The distances, in elements, from one row of a rectangle to the next, and likewise for columns. */
typedef struct pitch {
    int64_t row;
    int64_t column;
} pitch;

static inline bool is_packed(pitch step, int64_t rows, int64_t columns) {
    return (columns == 1 || step.column == 1) && (rows == 1 || step.row == columns);
}

/* Copies a rectangle of elements of `size` bytes: 1, 2, 4, 8 or 16. */
void copy_rectangle(void *to, pitch to_step, const void *from, pitch from_step, int64_t rows,
                    int64_t columns, int64_t size) PER_LEVEL(copy_rectangle);

/* A tensor as one sequence in row-major order. Axes are merged where they can be, innermost first.
 */
typedef struct flat {
    const char *data;
    int64_t size; /* of an element */
    int64_t count;
    bool dense;
    int rank;
    int64_t shape[SEAM_MAX_RANK];
    int64_t strides[SEAM_MAX_RANK];
} flat;

flat flat_of(const DLTensor *tensor) PER_LEVEL(flat_of);

void flat_copy(const flat *view, int64_t begin, int64_t count, void *to) PER_LEVEL(flat_copy);

/* The elements from `begin` on: where they lie if they are dense, else copied to `buffer`. */
static inline const void *flat_read(const flat *view, int64_t begin, int64_t count, void *buffer) {
    if (view->dense) return view->data + begin * view->size;
    flat_copy(view, begin, count, buffer);
    return buffer;
}

#endif
