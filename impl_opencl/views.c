#include "views.h"

format format_of(const DLTensor *tensor) {
    static const u64 infinities[SEAM_TYPE_COUNT + 1] = {
        [SEAM_F16] = 0x7C00,     [SEAM_BF16] = 0x7F80,
        [SEAM_F32] = 0x7F800000, [SEAM_F64] = 0x7FF0000000000000,
        [SEAM_C64] = 0x7F800000, [SEAM_C128] = 0x7FF0000000000000,
    };
    const seam_type type = seam_type_of(tensor);
    format f = {.parts = seam_is_complex(type) ? 2 : 1, .infinity = infinities[type]};
    f.size = (i64)seam_type_size(type) / f.parts;
    if (tensor->dtype.code != kDLUInt) f.sign = UINT64_C(1) << (8 * f.size - 1);
    return f;
}

layout layout_of(const DLTensor *tensor, int first, int stop, int skipped) {
    const i64 parts = format_of(tensor).parts;
    layout axes = {0};
    i64 outer_extent = 1;
    for (int axis = stop - 1; axis >= first; axis--) {
        const i64 extent = tensor->shape[axis], stride = tensor->strides[axis] * parts;
        if (axis == skipped || extent <= 1) continue;
        if (outer_extent == 1) {
            axes.outer_stride = stride;
        } else if (stride != axes.outer_stride * outer_extent) {
            axes.extents[axes.inner_axes] = outer_extent;
            axes.strides[axes.inner_axes++] = axes.outer_stride;
            axes.outer_stride = stride;
            outer_extent = 1;
        }
        outer_extent *= extent;
    }
    return axes;
}

operand each_element(const DLTensor *tensor) {
    const view elements = {.format = format_of(tensor),
                           .byte_offset = (i64)tensor->byte_offset,
                           .lines = layout_of(tensor, 0, tensor->ndim, -1)};
    return (operand){tensor->data, elements};
}

operand lines_along(const DLTensor *tensor, int axis) {
    operand lines = each_element(tensor);
    lines.view.step = tensor->strides[axis] * lines.view.format.parts;
    lines.view.lines = layout_of(tensor, 0, tensor->ndim, axis);
    const layout *axes = &lines.view.lines;
    lines.view.pitch = axes->inner_axes > 0 ? axes->strides[0] : axes->outer_stride;
    return lines;
}

i64 band_of(operand tensor, i64 lines) {
    return tensor.view.lines.inner_axes > 0 ? tensor.view.lines.extents[0] : lines;
}

operand dense_lines(cl_mem buffer, i64 byte_offset, format element, i64 length) {
    const view lines = {.format = element,
                        .byte_offset = byte_offset,
                        .step = element.parts,
                        .pitch = length * element.parts,
                        .lines.outer_stride = length * element.parts};
    return (operand){buffer, lines};
}

grid_request request_along(const DLTensor *tensor, int axis) {
    const view v = lines_along(tensor, axis).view;
    const i64 lines = seam_line_count(tensor, axis);
    return (grid_request){.lines = lines,
                          .length = tensor->shape[axis],
                          .across = lines > 1 && llabs(v.pitch) < llabs(v.step)};
}
