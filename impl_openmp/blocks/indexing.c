#include "blocks/indexing.h"

indexing indexing_of(const seam_call *call, const DLTensor *cells, const DLTensor *moved,
                     const launch *how) {
    const int axis = (int)seam_int(call, "axis");
    const bool takes = seam_is(call, "form", "take");
    DLTensor slice = *cells;
    slice.ndim -= axis + 1;
    slice.shape += axis + 1;
    slice.strides += axis + 1;
    if (!takes || seam_element_count(&slice) < LONG_SLICE) slice.ndim = 0;

    int64_t index_strides[SEAM_MAX_RANK];
    int64_t origin_strides[SEAM_MAX_RANK];
    DLTensor indices = call->inputs[1];
    DLTensor origins = *cells;
    for (int i = 0; i < moved->ndim; i++) {
        index_strides[i] = !takes ? indices.strides[i] : i == axis ? indices.strides[0] : 0;
        origin_strides[i] = i == axis ? 0 : cells->strides[i];
    }
    indices.ndim = origins.ndim = moved->ndim - slice.ndim;
    indices.shape = origins.shape = moved->shape;
    indices.strides = index_strides;
    origins.strides = origin_strides;
    const int64_t line_bytes = cells->shape[axis] * cells->strides[axis] * (cells->dtype.bits / 8);
    return (indexing){.indices = flat_of(&indices),
                      .origins = flat_of(&origins),
                      .slice = flat_of(&slice),
                      .axis_stride = cells->strides[axis],
                      .is_near = line_bytes >= 0 && line_bytes <= 4 * how->tuning->tile_bytes,
                      .line_bytes = line_bytes,
                      .tile = how->tuning->tile_bytes / (int64_t)sizeof(int64_t)};
}

SPECIALISED void add_indices(int64_t *offsets, const void *indices, int64_t count, int64_t origin,
                             int64_t step, int64_t stride, int64_t size) {
#pragma omp simd linear(origin : step)
    for (int64_t i = 0; i < count; i++) {
        const int64_t index =
            size == 4 ? ((const int32_t *)indices)[i] : ((const int64_t *)indices)[i];
        offsets[i] = origin + index * stride;
        origin += step;
    }
}

SPECIALISED void find_cells_by(const indexing *by, const char *indices, int64_t first,
                               int64_t count, int64_t *offsets, int64_t size) {
    const flat *origins = &by->origins;
    int64_t position[SEAM_MAX_RANK];
    for (int axis = 0; axis < SEAM_MAX_RANK; axis++) {
        position[axis] = first == 0 ? 0 : first % origins->shape[axis];
        first = first == 0 ? 0 : first / origins->shape[axis];
    }
    for (int64_t done = 0; done < count;) {
        const int64_t length = least(count - done, origins->shape[0] - position[0]);
        const char *next = indices + done * size;
        int64_t origin = 0;
#pragma GCC unroll 4
        for (int axis = 0; axis < SEAM_MAX_RANK; axis++) {
            origin += position[axis] * origins->strides[axis];
        }
        if (by->axis_stride == 1) {
            add_indices(offsets + done, next, length, origin, origins->strides[0], 1, size);
        } else {
            add_indices(offsets + done, next, length, origin, origins->strides[0], by->axis_stride,
                        size);
        }
        done += length;
        position[0] = 0;
        for (int axis = 1; axis < SEAM_MAX_RANK && ++position[axis] == origins->shape[axis];
             axis++) {
            position[axis] = 0;
        }
    }
}

void find_cells(const indexing *by, int64_t first, int64_t count, int64_t *offsets) {
    tile_buffer buffer;
    const char *indices = flat_read(&by->indices, first, count, &buffer);
    if (by->indices.size == 4) {
        find_cells_by(by, indices, first, count, offsets, 4);
    } else {
        find_cells_by(by, indices, first, count, offsets, 8);
    }
}
