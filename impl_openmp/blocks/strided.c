#include "blocks/strided.h"

#include "blocks/lanes.h"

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

SPECIALISED void copy_sized(rectangle r, int64_t size) {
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

/* Transposes in registers, from dense columns to dense rows: as many rows as a part of a vector has
 * elements, and a vector of columns. Each round of zips moves one bit from one index to the other.
 */
SPECIALISED void transpose_block(rectangle r, int64_t size) {
    const int rows = PART_BYTES / size;
    raw_vector x[PART_BYTES];
    raw_vector zipped[PART_BYTES];
#pragma GCC unroll 16
    for (int k = 0; k < rows; k++) {
        x[k] = load_parts(r.from + k * r.from_step.column * size, rows * r.from_step.column * size);
    }
#pragma GCC unroll 4
    for (int round = 1; round < rows; round *= 2) {
#pragma GCC unroll 16
        for (int k = 0; k < rows; k++) zipped[k] = zip(x[k / 2], x[(k + rows) / 2], size, k % 2);
#pragma GCC unroll 16
        for (int k = 0; k < rows; k++) x[k] = zipped[k];
    }
#pragma GCC unroll 16
    for (int k = 0; k < rows; k++) store_raw(r.to + k * r.to_step.row * size, x[k], false);
}

/* The last block of each row and column overlaps the one before it. */
SPECIALISED void transpose_sized(rectangle r, int64_t size) {
    const int64_t rows = PART_BYTES / size;
    const int64_t columns = VECTOR_BYTES / size;
    r.from_step.row = r.to_step.column = 1;
    for (int64_t column = 0; column < r.columns; column += columns) {
        const rectangle strip = corner(r, 0, least(column, r.columns - columns), size);
        for (int64_t row = 0; row < r.rows; row += rows) {
            transpose_block(corner(strip, least(row, r.rows - rows), 0, size), size);
        }
    }
}

/* A vector of small elements spans so many columns that their cache lines may evict each other
 * before they are used up. So each square of whole cache lines is first copied aside. */
SPECIALISED void transpose_small(rectangle r, int64_t size) {
    const int64_t side = CACHE_LINE / size;
    _Alignas(CACHE_LINE) char square[CACHE_LINE * CACHE_LINE];
    if (least(r.rows, r.columns) < side) {
        transpose_sized(r, size);
        return;
    }
    for (int64_t column = 0; column < r.columns; column += side) {
        for (int64_t row = 0; row < r.rows; row += side) {
            const rectangle part =
                corner(r, least(row, r.rows - side), least(column, r.columns - side), size);
            for (int64_t k = 0; k < side; k++) {
                const char *line = corner(part, 0, k, size).from;
                for (int at = 0; at < CACHE_LINE; at += VECTOR_BYTES)
                    store_raw(square + k * CACHE_LINE + at, load_raw(line + at), false);
            }
            transpose_sized((rectangle){part.to, square, part.to_step, {1, side}, side, side},
                            size);
        }
    }
}

/* Goes down a few columns at a time, so that each cache line of the source is used up at once. */
static void copy_transposing(rectangle r, int64_t size) {
    const bool in_registers = r.from_step.row == 1 && r.to_step.column == 1 &&
                              r.rows * size >= PART_BYTES && r.columns * size >= VECTOR_BYTES;
    switch (in_registers ? size : 0) {
    case 1: transpose_small(r, 1); return;
    case 2: transpose_small(r, 2); return;
    case 4: transpose_sized(r, 4); return;
    case 8: transpose_sized(r, 8); return;
    default: break;
    }
    for (int64_t column = 0; column < r.columns; column += READ_STREAMS) {
        rectangle strip = corner(r, 0, column, size);
        strip.columns = least(READ_STREAMS, strip.columns);
        copy_elements(strip, size);
    }
}

/* A short row is not worth a call. Its last vector overlaps the one before. */
static void copy_rows(rectangle r, int64_t size) {
    const int64_t bytes = r.columns * size;
    for (int64_t row = 0; row < r.rows; row++) {
        const rectangle line = corner(r, row, 0, size);
        if (bytes < VECTOR_BYTES || bytes > SHORT_COPY_BYTES) {
            memcpy(line.to, line.from, bytes);
            continue;
        }
        for (int64_t at = 0; at < bytes - VECTOR_BYTES; at += VECTOR_BYTES) {
            store_raw(line.to + at, load_raw(line.from + at), false);
        }
        store_raw(line.to + bytes - VECTOR_BYTES, load_raw(line.from + bytes - VECTOR_BYTES),
                  false);
    }
}

void copy_rectangle(void *to, pitch to_step, const void *from, pitch from_step, int64_t rows,
                    int64_t columns, int64_t size) {
    rectangle r = {to, from, to_step, from_step, rows, columns};
    const bool narrow = least(rows, columns) < WIDE_PANEL;
    if (narrow ? rows > columns : to_step.row < to_step.column) r = transposed(r);
    if (r.columns >= WIDE_PANEL && r.to_step.column == 1 && r.from_step.column == 1) {
        copy_rows(r, size);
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
    if (view->dense && count > 0) {
        memcpy(to, view->data + begin * view->size, count * view->size);
        return;
    }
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
