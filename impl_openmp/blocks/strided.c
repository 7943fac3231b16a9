#include "blocks/strided.h"

static inline __attribute__((always_inline)) void copy_elements(char *to, pitch to_step,
                                                                const char *from, pitch from_step,
                                                                int64_t rows, int64_t columns,
                                                                int64_t size) {
    for (int64_t row = 0; row < rows; row++) {
        char *target = to + row * to_step.row * size;
        const char *source = from + row * from_step.row * size;
#pragma GCC unroll 4
        for (int64_t i = 0; i < columns; i++) {
            memcpy(target + i * to_step.column * size, source + i * from_step.column * size, size);
        }
    }
}

static pitch transposed(pitch step) { return (pitch){step.column, step.row}; }

void copy_rectangle(void *to, pitch to_step, const void *from, pitch from_step, int64_t rows,
                    int64_t columns, int64_t size) {
    if (columns < WIDE_PANEL && rows > columns) {
        copy_rectangle(to, transposed(to_step), from, transposed(from_step), columns, rows, size);
    } else if (columns >= WIDE_PANEL && to_step.column == 1 && from_step.column == 1) {
        for (int64_t row = 0; row < rows; row++) {
            memcpy((char *)to + row * to_step.row * size,
                   (const char *)from + row * from_step.row * size, columns * size);
        }
    } else {
        switch (size) {
        case 1: copy_elements(to, to_step, from, from_step, rows, columns, 1); break;
        case 2: copy_elements(to, to_step, from, from_step, rows, columns, 2); break;
        case 4: copy_elements(to, to_step, from, from_step, rows, columns, 4); break;
        case 8: copy_elements(to, to_step, from, from_step, rows, columns, 8); break;
        default: copy_elements(to, to_step, from, from_step, rows, columns, 16); break;
        }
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
