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
                   .bursts = {1, 0, 0},
                   .outer = {others[best == 0 ? 1 : 0], others[best == 2 ? 1 : 2]}};
}

bool lies_along_memory(const lines *grid) {
    return grid->across.extent <= 1 ||
           llabs(grid->along.input_stride) <= llabs(grid->across.input_stride);
}

static int64_t panel_width(const lines *grid, int64_t tile) {
    if (grid->across.extent <= 1) return 1;
    if (!lies_along_memory(grid)) return tile;
    if (grid->along.extent >= LONG_LINE) return 1;
    /* Short lines along memory: a tile takes them whole, so that each is fetched once. */
    return tile >> bit_width(most(grid->along.extent, 1) - 1);
}

static line_axis every(int64_t step, line_axis axis) {
    return (line_axis){divide_up(axis.extent, step), step * axis.input_stride,
                       step * axis.output_stride};
}

void cut_panels(lines *grid, int64_t width) {
    grid->width = most(1, least(width, grid->across.extent));
    grid->tile_rows = grid->tile >> bit_width(grid->width - 1);
    grid->piece_rows = grid->along.extent;
    grid->panels = every(grid->width, grid->across);
    grid->pieces_per_panel = 1;
    grid->pieces = grid->panels.extent * grid->outer[0].extent * grid->outer[1].extent;
}

lines lines_of(const DLTensor *input, const DLTensor *output, int axis, int64_t tile) {
    lines grid = sort_axes(input, output, axis);
    grid.tile = tile;
    cut_panels(&grid, panel_width(&grid, tile));
    return grid;
}

/* Each line of a panel is followed in memory by its line of the next panel. As for any
 * streams, an odd number of panels is best. */
static void interleave_lines(lines *grid) {
    cut_panels(grid, READ_STREAMS);
    const int64_t panels = grid->panels.extent > 8 ? grid->panels.extent | 1 : grid->panels.extent;
    grid->pieces = panels * grid->outer[0].extent * grid->outer[1].extent;
    grid->panels = (line_axis){panels, grid->across.input_stride, grid->across.output_stride};
    grid->across.input_stride *= panels;
    grid->across.output_stride *= panels;
    grid->interleaved = true;
}

/* The same for groups of `group` lines. What is left over makes plain panels. */
static void interleave_groups(lines *grid, int64_t group) {
    cut_panels(grid, READ_STREAMS * group);
    grid->burst_panels = odd_if_many(grid->across.extent / grid->width);
    grid->bursts = every(grid->burst_panels * group, grid->across);
    grid->bursts.extent = READ_STREAMS;
    grid->panels.input_stride /= READ_STREAMS;
    grid->panels.output_stride /= READ_STREAMS;
}

void read_as_streams(lines *grid, int64_t shortest, bool in_bursts) {
    const int64_t length = grid->along.extent;
    if (!lies_along_memory(grid) || length < shortest || grid->across.extent <= 1) return;
    const int64_t group = grid->tile / READ_STREAMS >> bit_width(length - 1);
    const bool is_dense = grid->along.input_stride == 1 && grid->across.input_stride == length;
    if (in_bursts && group > 1 && is_dense && grid->across.extent >= READ_STREAMS * group) {
        interleave_groups(grid, group);
    } else if (group > 1) {
        cut_panels(grid, READ_STREAMS * group);
    } else if (in_bursts && grid->across.extent >= READ_STREAMS) {
        interleave_lines(grid);
    }
    grid->lengthwise = grid->width > 1;
}

void cut_pieces(lines *grid, int64_t rows) {
    grid->piece_rows = rows;
    grid->pieces_per_panel = divide_up(grid->along.extent, rows);
    grid->pieces *= grid->pieces_per_panel;
    grid->linked = true;
}

void share_lines(lines *grid, const launch *how, int threads, int64_t limit) {
    if (grid->along.extent <= 1 || grid->bursts.extent > 1 || shares_evenly(grid->pieces, threads))
        return;
    cut_pieces(grid, relay_piece_length(how, threads, grid->along.extent, limit));
}

/* Takes the lowest digit off `number`. There is mostly only one, which needs no division. */
static int64_t take_digit(int64_t *number, int64_t base) {
    if (base == 1) return 0;
    const int64_t higher = *number < base ? 0 : *number / base;
    const int64_t digit = *number - higher * base;
    *number = higher;
    return digit;
}

piece piece_of(const lines *grid, int64_t index) {
    const int64_t begin = take_digit(&index, grid->pieces_per_panel) * grid->piece_rows;
    const int64_t panel = index;
    const int64_t across = take_digit(&index, grid->panels.extent);
    const int64_t near = take_digit(&index, grid->outer[0].extent);
    const int64_t far = index;
    const int64_t width = grid->interleaved
                              ? divide_up(grid->across.extent - across, grid->panels.extent)
                              : least(grid->width, grid->across.extent - across * grid->width);
    const bool is_left_over = across >= grid->burst_panels;
    const int64_t steps = is_left_over ? across * grid->bursts.extent : across;
    return (piece){
        .panel = panel,
        .width = width,
        .bursts = is_left_over ? 1 : grid->bursts.extent,
        .input_offset = steps * grid->panels.input_stride + near * grid->outer[0].input_stride +
                        far * grid->outer[1].input_stride,
        .output_offset = steps * grid->panels.output_stride + near * grid->outer[0].output_stride +
                         far * grid->outer[1].output_stride,
        .begin = begin,
        .end = least(grid->along.extent, begin + grid->piece_rows)};
}
