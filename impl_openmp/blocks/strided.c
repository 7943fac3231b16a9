#include "blocks/strided.h"

#include <stdlib.h>

typedef struct rectangle {
    char *to;
    const char *from;
    pitch to_step;
    pitch from_step;
    int64_t rows;
    int64_t columns;
} rectangle;

static rectangle transposed(rectangle r) {
    return (rectangle){
        r.to,      r.from, {r.to_step.column, r.to_step.row}, {r.from_step.column, r.from_step.row},
        r.columns, r.rows};
}

/* The part of `r` from a row and a column on. */
static rectangle corner(rectangle r, int64_t row, int64_t column, int64_t size) {
    r.to += (row * r.to_step.row + column * r.to_step.column) * size;
    r.from += (row * r.from_step.row + column * r.from_step.column) * size;
    r.rows -= row;
    r.columns -= column;
    return r;
}

static inline __attribute__((always_inline)) void copy_sized(rectangle r, int64_t size) {
    for (int64_t row = 0; row < r.rows; row++) {
        const rectangle line = corner(r, row, 0, size);
#pragma GCC unroll 4
        for (int64_t i = 0; i < r.columns; i++) {
            memcpy(line.to + i * r.to_step.column * size, line.from + i * r.from_step.column * size,
                   size);
        }
    }
}

static void copy_elements(rectangle r, int64_t size) {
    switch (size) {
    case 1: copy_sized(r, 1); break;
    case 2: copy_sized(r, 2); break;
    case 4: copy_sized(r, 4); break;
    case 8: copy_sized(r, 8); break;
    default: copy_sized(r, 16); break;
    }
}

/* Transposes 4 x 4 words in registers, from dense columns to dense rows. */
static inline void transpose_words(rectangle r) {
    typedef uint32_t four __attribute__((vector_size(16), aligned(4)));
    typedef uint64_t two __attribute__((vector_size(16), aligned(4)));
    two pairs[2][2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        const four a = *(const four *)corner(r, 0, 2 * k, 4).from;
        const four b = *(const four *)corner(r, 0, 2 * k + 1, 4).from;
        pairs[0][k] = (two)(four){a[0], b[0], a[1], b[1]};
        pairs[1][k] = (two)(four){a[2], b[2], a[3], b[3]};
    }
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        const two *both = pairs[row / 2];
        *(two *)corner(r, row, 0, 4).to = (two){both[0][row % 2], both[1][row % 2]};
    }
}

/* Goes down a few columns at a time, so that each cache line of the source is used up at once. */
static void copy_transposing(rectangle r, int64_t size) {
    enum { STRIP = 8 };
    const bool in_registers = size == 4 && r.from_step.row == 1 && r.to_step.column == 1;
    for (int64_t column = 0; column < r.columns; column += STRIP) {
        rectangle strip = corner(r, 0, column, size);
        strip.columns = least(STRIP, strip.columns);
        for (; in_registers && strip.columns == STRIP && strip.rows >= 4;
             strip = corner(strip, 4, 0, 4)) {
            transpose_words(strip);
            transpose_words(corner(strip, 0, 4, 4));
        }
        if (strip.rows > 0) copy_elements(strip, size);
    }
}

void copy_rectangle(void *to, pitch to_step, const void *from, pitch from_step, int64_t rows,
                    int64_t columns, int64_t size) {
    rectangle r = {to, from, to_step, from_step, rows, columns};
    const bool narrow = least(rows, columns) < WIDE_PANEL;
    if (narrow ? rows > columns : to_step.row < to_step.column) r = transposed(r);
    if (r.columns >= WIDE_PANEL && r.to_step.column == 1 && r.from_step.column == 1) {
        for (int64_t row = 0; row < r.rows; row++) {
            const rectangle line = corner(r, row, 0, size);
            memcpy(line.to, line.from, r.columns * size);
        }
    } else if (r.rows >= 4 && llabs(r.from_step.row) < llabs(r.from_step.column)) {
        copy_transposing(r, size);
    } else {
        copy_elements(r, size);
    }
}

flat flat_of(const DLTensor *tensor) {
    flat view = {.data = seam_data(tensor),
                 .size = tensor->dtype.bits / 8,
                 .count = seam_element_count(tensor),
                 .shape = {1, 1, 1, 1},
                 .strides = {1}};
    for (int axis = tensor->ndim - 1; axis >= 0; axis--) {
        if (tensor->shape[axis] == 1) continue;
        const int inner = view.rank - 1;
        if (inner >= 0 && tensor->strides[axis] == view.shape[inner] * view.strides[inner]) {
            view.shape[inner] *= tensor->shape[axis];
        } else {
            view.shape[view.rank] = tensor->shape[axis];
            view.strides[view.rank++] = tensor->strides[axis];
        }
    }
    view.dense = view.rank <= 1 && view.strides[0] == 1;
    return view;
}

void flat_copy(const flat *view, int64_t begin, int64_t count, void *to) {
    for (int64_t done = 0; done < count;) {
        int64_t position[SEAM_MAX_RANK] = {0};
        int64_t offset = 0;
        int64_t rest = begin + done;
        for (int axis = 0; axis < view->rank; axis++) {
            position[axis] = rest % view->shape[axis];
            offset += position[axis] * view->strides[axis];
            rest /= view->shape[axis];
        }
        const int64_t columns = least(count - done, view->shape[0] - position[0]);
        const int64_t rows = columns < view->shape[0]
                                 ? 1
                                 : least((count - done) / columns, view->shape[1] - position[1]);
        copy_rectangle((char *)to + done * view->size, (pitch){columns, 1},
                       view->data + offset * view->size,
                       (pitch){view->strides[1], view->strides[0]}, rows, columns, view->size);
        done += rows * columns;
    }
}
