#include "blocks/lines.h"

#include "blocks/team.h"

#include <stdlib.h>

static bool continues(line_axis inner, line_axis outer) {
    return outer.input_stride == inner.extent * inner.input_stride &&
           outer.output_stride == inner.extent * inner.output_stride;
}

static bool makes_better_lanes(line_axis a, line_axis b) {
    if (a.extent < WIDE_PANEL || b.extent < WIDE_PANEL) return a.extent > b.extent;
    return llabs(a.input_stride) < llabs(b.input_stride);
}

/* Merges the other axes where it can, and puts the best one for lanes in `across`. */
static lines sort_axes(const DLTensor *input, const DLTensor *output, int axis) {
    line_axis others[SEAM_MAX_RANK - 1] = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    line_axis along = {0, 0, 0};
    int count = 0;
    int64_t output_stride = 1;
    for (int i = input->ndim - 1; i >= 0; i--) {
        const line_axis next = {input->shape[i], input->strides[i], output_stride};
        output_stride *= output->shape[i];
        if (i == axis) {
            along = next;
        } else if (count > 0 && continues(others[count - 1], next)) {
            others[count - 1].extent *= next.extent;
        } else if (next.extent != 1) {
            others[count++] = next;
        }
    }
    int best = 0;
    for (int i = 1; i < count; i++) {
        if (makes_better_lanes(others[i], others[best])) best = i;
    }
    return (lines){.along = along,
                   .across = others[best],
                   .outer = {others[best == 0 ? 1 : 0], others[best == 2 ? 1 : 2]}};
}

static int64_t panel_width(const lines *grid, int64_t tile) {
    if (grid->across.extent <= 1) return 1;
    if (llabs(grid->along.input_stride) > llabs(grid->across.input_stride)) {
        return least(grid->across.extent, tile);
    }
    if (grid->along.extent >= LONG_LINE) return 1;
    /* Short lines along memory: a tile takes them whole, so that each is fetched once. */
    return least(grid->across.extent, tile >> bit_width(most(grid->along.extent, 1) - 1));
}

lines lines_of(const DLTensor *input, const DLTensor *output, int axis, int64_t tile) {
    lines grid = sort_axes(input, output, axis);
    grid.width = panel_width(&grid, tile);
    grid.tile_rows = tile >> bit_width(grid.width - 1);
    grid.piece_rows = grid.along.extent;
    grid.panels_across = divide_up(grid.across.extent, grid.width);
    grid.pieces_per_panel = 1;
    grid.pieces = grid.panels_across * grid.outer[0].extent * grid.outer[1].extent;
    return grid;
}

void share_lines(lines *grid, const launch *how, int threads, int64_t limit) {
    if (grid->along.extent <= 1 || shares_evenly(grid->pieces, threads)) return;
    grid->piece_rows = relay_piece_length(how, threads, grid->along.extent, limit);
    grid->pieces_per_panel = divide_up(grid->along.extent, grid->piece_rows);
    grid->pieces *= grid->pieces_per_panel;
    grid->linked = true;
}

piece piece_of(const lines *grid, int64_t index) {
    const int64_t panel = index / grid->pieces_per_panel;
    const int64_t begin = index % grid->pieces_per_panel * grid->piece_rows;
    const int64_t line = panel % grid->panels_across * grid->width;
    const int64_t near = panel / grid->panels_across % grid->outer[0].extent;
    const int64_t far = panel / grid->panels_across / grid->outer[0].extent;
    return (piece){
        .panel = panel,
        .width = least(grid->width, grid->across.extent - line),
        .input_offset = line * grid->across.input_stride + near * grid->outer[0].input_stride +
                        far * grid->outer[1].input_stride,
        .output_offset = line * grid->across.output_stride + near * grid->outer[0].output_stride +
                         far * grid->outer[1].output_stride,
        .begin = begin,
        .end = least(grid->along.extent, begin + grid->piece_rows)};
}
