/* The elements of a host tensor along one axis, whatever its type and strides. */
#ifndef SEAM_CORE_LINE_H
#define SEAM_CORE_LINE_H

#include "harness/core/element.h"

typedef struct line {
    seam_type type;
    char *start;
    int64_t step; /* in bytes */
    int64_t length;
} line;

/* Line number `index` of seam_line_count(tensor, axis). */
static inline line line_of(const DLTensor *tensor, int axis, int64_t index) {
    const int64_t size = tensor->dtype.bits / 8;
    const line result = {
        seam_type_of(tensor),
        (char *)seam_data(tensor) + seam_line_offset(tensor, axis, index) * size,
        tensor->strides[axis] * size,
        tensor->shape[axis],
    };
    return result;
}

/* A row is a line along the last axis. */
static inline int64_t row_count(const DLTensor *tensor) {
    return seam_line_count(tensor, tensor->ndim - 1);
}

static inline line row_of(const DLTensor *tensor, int64_t index) {
    return line_of(tensor, tensor->ndim - 1, index);
}

static inline char *line_at(line along, int64_t i) { return along.start + i * along.step; }

#define line_get(along, i) number_load((along).type, line_at(along, i))
#define line_set(along, i, x) number_store((along).type, line_at(along, i), x)

/* Copies an element bit for bit. */
static inline void line_move(line to, int64_t i, line from, int64_t j) {
    memmove(line_at(to, i), line_at(from, j), seam_type_size(to.type));
}

/* Writes a count or an index. */
static inline void line_set_integer(line along, int64_t i, uint64_t value) {
    bits_store(along.type, line_at(along, i), value);
}

#endif
