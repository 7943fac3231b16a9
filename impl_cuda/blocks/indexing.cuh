// Which cells of a tensor the indices of gather and scatter pick.
#pragma once

#include "view.cuh"

namespace impl {

// Both views have the shape of what is gathered, or of the updates. The cell at a position lies at
// its offset in `cells`, plus its index times `stride`.
struct Indexing {
    View cells, indices;
    i64 stride;

    Indexing(const Job &job, const View &values, const DLTensor &picked)
        : cells(values), indices(view_of(job, job.call.inputs[1])) {
        const int axis = static_cast<int>(seam_int(&job.call, "axis"));
        stride = values.strides[axis];
        cells.shape[axis] = picked.shape[axis];
        cells.strides[axis] = 0;
        if (!seam_is(&job.call, "form", "take")) return;

        const View line = indices;
        indices = {line.data, line.size, cells.rank, {}, {}};
        std::copy_n(cells.shape, cells.rank, indices.shape);
        indices.strides[axis] = line.strides[0];
    }
};

} // namespace impl
