// Where the elements of a strided tensor lie. All offsets are in bytes and 64 bits wide.
#pragma once

#include "arithmetic.cuh"

namespace impl {

inline int element_size(const DLTensor &tensor) { return tensor.dtype.bits / 8; }

// Maps a row-major index to an offset. Axes that continue one another are merged, so that a dense
// tensor has one axis and needs no division.
struct Layout {
    int rank = 0;
    i64 count = 1;
    Divisor shape[SEAM_MAX_RANK + 1]; // innermost first; the extra axis is for complex parts
    i64 strides[SEAM_MAX_RANK + 1] = {};

    void add_outer_axis(i64 extent, i64 stride) {
        count *= extent;
        if (extent <= 1) return;
        if (rank > 0 && stride == shape[rank - 1].value * strides[rank - 1]) {
            shape[rank - 1] = Divisor(shape[rank - 1].value * extent);
        } else {
            shape[rank] = Divisor(extent);
            strides[rank++] = stride;
        }
    }

    // Adds the tensor's axes from `first` up to, but without, `end`.
    void add_outer_axes(const DLTensor &tensor, int first, int end) {
        for (int axis = end - 1; axis >= first; axis--) {
            add_outer_axis(tensor.shape[axis], tensor.strides[axis] * element_size(tensor));
        }
    }

    bool is_dense(int size) const { return rank == 0 || (rank == 1 && strides[0] == size); }

    DEVICE i64 offset(i64 index) const {
        i64 sum = 0;
        int axis = 0;
#pragma unroll 1
        for (; axis < rank - 1; axis++) {
            const i64 outer = shape[axis].quotient(index);
            sum += (index - outer * shape[axis].value) * strides[axis];
            index = outer;
        }
        return sum + index * strides[axis];
    }
};

inline Layout layout_of(const DLTensor &tensor, int first_axis, int end_axis) {
    Layout layout;
    layout.add_outer_axes(tensor, first_axis, end_axis);
    return layout;
}

// The real type that an element is made of: itself, or each half of a complex number.
inline seam_type part_type(const DLTensor &tensor) {
    const seam_type type = seam_type_of(&tensor);
    return type == SEAM_C64 ? SEAM_F32 : type == SEAM_C128 ? SEAM_F64 : type;
}

inline Layout layout_of_parts(const DLTensor &tensor) {
    const int size = static_cast<int>(seam_type_size(part_type(tensor)));
    Layout layout;
    layout.add_outer_axis(element_size(tensor) / size, size);
    layout.add_outer_axes(tensor, 0, tensor.ndim);
    return layout;
}

// A tensor seen as lines along one axis, numbered in row-major order.
struct Lines {
    char *data;
    Layout starts;
    i64 length;
    i64 stride;
    int size; // of an element

    HOST_DEVICE i64 count() const { return starts.count; }
    DEVICE char *start(i64 line) const { return data + starts.offset(line); }
    bool is_contiguous() const { return stride == size || length == 1; }
};

inline Lines lines_of(const Job &job, const DLTensor &tensor, int axis) {
    Layout starts = layout_of(tensor, axis + 1, tensor.ndim);
    starts.add_outer_axes(tensor, 0, axis);
    const int size = element_size(tensor);
    return {job.data(tensor), starts, tensor.shape[axis], tensor.strides[axis] * size, size};
}

// Dense lines, one after the other.
inline Lines dense_lines(char *data, i64 count, i64 length, int size) {
    Lines lines = {data, {}, length, size, size};
    lines.starts.add_outer_axis(count, length * size);
    return lines;
}

// Reads a key, an index or an offset: an integer of 4 or 8 bytes, zero-extended.
DEVICE u64 read_integer(const char *address, int size) {
    if (size == 8) return *reinterpret_cast<const u64 *>(address);
    return *reinterpret_cast<const u32 *>(address);
}

// One line of such integers.
struct Integers {
    const char *data;
    i64 stride;
    int size;

    DEVICE u64 operator[](i64 i) const { return read_integer(data + i * stride, size); }
};

inline Integers integers_of(const Job &job, const DLTensor &tensor) {
    return {job.data(tensor), tensor.strides[0] * element_size(tensor), element_size(tensor)};
}

} // namespace impl
