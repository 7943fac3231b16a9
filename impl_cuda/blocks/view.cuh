// Tensors whose axes are rearranged on the host, and one walk over several of them at once.
#pragma once

#include "format.cuh"
#include "layout.cuh"
#include "load.cuh"

#include <algorithm>

namespace impl {

struct View {
    char *data;
    int size; // of an element
    int rank;
    i64 shape[SEAM_MAX_RANK];
    i64 strides[SEAM_MAX_RANK]; // in bytes

    i64 count() const {
        i64 product = 1;
        for (int axis = 0; axis < rank; axis++) product *= shape[axis];
        return product;
    }

    View swapped(int first, int second) const {
        View view = *this;
        std::swap(view.shape[first], view.shape[second]);
        std::swap(view.strides[first], view.strides[second]);
        return view;
    }

    // The other axes keep their order.
    View with_axis_moved(int from, int to) const {
        View view = *this;
        for (; from < to; from++) view = view.swapped(from, from + 1);
        for (; from > to; from--) view = view.swapped(from, from - 1);
        return view;
    }

    // The same shape, dense and row-major at another address.
    View dense_at(char *address, int element_size) const {
        View view = *this;
        view.data = address;
        view.size = element_size;
        i64 stride = element_size;
        for (int axis = rank - 1; axis >= 0; stride *= shape[axis--]) view.strides[axis] = stride;
        return view;
    }
};

inline View view_of(const Job &job, const DLTensor &tensor) {
    View view = {job.data(tensor), element_size(tensor), tensor.ndim, {}, {}};
    for (int axis = 0; axis < tensor.ndim; axis++) {
        view.shape[axis] = tensor.shape[axis];
        view.strides[axis] = tensor.strides[axis] * view.size;
    }
    return view;
}

// Calls `body` with a type that moves `size` bytes at once.
template <class Body>
void with_unit(int size, Body body) {
    size == vector_bytes ? body(uint4{}) : with_unsigned(size, body);
}

// A Layout for N views of one shape, which shares the divisions among them.
template <int N>
struct JointLayout {
    using Offsets = Pack<i64, N>;

    int rank = 0;
    i64 count = 1;
    Divisor shape[SEAM_MAX_RANK]; // innermost first
    Offsets strides[SEAM_MAX_RANK] = {};

    JointLayout() = default;
    explicit JointLayout(const View (&views)[N]) {
        for (int axis = views[0].rank - 1; axis >= 0; axis--) {
            Offsets steps;
            for (int i = 0; i < N; i++) steps.item[i] = views[i].strides[axis];
            add_outer_axis(views[0].shape[axis], steps);
        }
    }

    void add_outer_axis(i64 extent, const Offsets &steps) {
        count *= extent;
        if (extent <= 1) return;
        bool continues = rank > 0;
        for (int i = 0; i < N && continues; i++) {
            continues = steps.item[i] == shape[rank - 1].value * strides[rank - 1].item[i];
        }
        if (continues) {
            shape[rank - 1] = Divisor(shape[rank - 1].value * extent);
        } else {
            shape[rank] = Divisor(extent);
            strides[rank++] = steps;
        }
    }

    // Joins neighbouring elements into units of up to 16 bytes, and returns the size of those. The
    // first `moved` views must be contiguous along the innermost axis, and the others constant.
    // `offsets` is the bitwise or of all else that goes into an address of the moved elements.
    int widen(int size, int moved, i64 offsets) {
        for (int i = 0; i < N; i++) {
            if (strides[0].item[i] != (i < moved ? size : 0)) return size;
            for (int axis = 1; axis < rank && i < moved; axis++) offsets |= strides[axis].item[i];
        }
        offsets |= shape[0].value * size | vector_bytes;
        const int unit = static_cast<int>(offsets & -offsets);
        shape[0] = Divisor(shape[0].value * size / unit);
        count /= unit / size;
        for (int i = 0; i < moved; i++) strides[0].item[i] = unit;
        return unit;
    }

    DEVICE Offsets offsets(i64 index) const {
        Offsets sum = {};
        int axis = 0;
#pragma unroll 1
        for (; axis < rank - 1; axis++) {
            const i64 outer = shape[axis].quotient(index);
            step(sum, axis, index - outer * shape[axis].value);
            index = outer;
        }
        step(sum, axis, index);
        return sum;
    }

private:
    DEVICE void step(Offsets &sum, int axis, i64 steps) const {
#pragma unroll
        for (int i = 0; i < N; i++) sum.item[i] += steps * strides[axis].item[i];
    }
};

} // namespace impl
