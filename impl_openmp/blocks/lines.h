/* Cuts a tensor into work for an operation along one axis.
 *
 * A panel is some lines side by side, and a tile is some rows of a panel: a row has one element of
 * each line. A long line that lies along memory is a panel of its own, with vectors along it.
 * Columns and short lines share a panel, one in each lane, unless the operation takes its panels
 * lengthwise: a tile then holds one line after another. Threads take whole panels if there are
 * enough; if not, each panel is cut into linked pieces. */
#ifndef OPENMP_LINES_H
#define OPENMP_LINES_H

#include "launch.h"

#include <seam/tensor.h>

typedef struct line_axis {
    int64_t extent;
    int64_t input_stride;
    int64_t output_stride;
} line_axis;

typedef struct lines {
    line_axis along;
    line_axis across; /* the axis that a panel is cut from */
    line_axis outer[SEAM_MAX_RANK - 2];
    line_axis panels;  /* from one panel to the next, across */
    int64_t tile;      /* the most elements in one: a power of two */
    int64_t width;     /* of a full panel */
    int64_t tile_rows; /* a power of two */
    int64_t piece_rows;
    int64_t pieces_per_panel;
    int64_t pieces;
    line_axis bursts;     /* the groups of adjacent lines, far apart, that make up each */
    int64_t burst_panels; /* of the first so many panels across */
    bool lengthwise;
    bool interleaved; /* a panel has every so-manyth line, and `across` steps between those */
    bool linked;
} lines;

typedef struct piece {
    int64_t panel;
    int64_t width;
    int64_t bursts;       /* that the lines come in */
    int64_t input_offset; /* of the panel's first row, in elements */
    int64_t output_offset;
    int64_t begin; /* rows */
    int64_t end;
} piece;

/* Chooses panels and tiles, for tiles of at most `tile` elements. Panels are left whole. */
lines lines_of(const DLTensor *input, const DLTensor *output, int axis, int64_t tile);

/* Whether a step along a line is no longer in memory than one to the next line. */
bool lies_along_memory(const lines *grid);

/* Makes whole panels of `width` lines instead. */
void cut_panels(lines *grid, int64_t width);

/* Takes lines that lie along memory, and have `shortest` elements or more, lengthwise: in an order
 * that reads memory as several long streams. That suits an operation that writes little. */
void read_as_streams(lines *grid, int64_t shortest, bool in_bursts);

/* Cuts whole panels into linked pieces of `rows`. */
void cut_pieces(lines *grid, int64_t rows);

/* Cuts panels into pieces of at most `limit` rows, if whole ones would leave threads idle. */
void share_lines(lines *grid, const launch *how, int threads, int64_t limit);

piece piece_of(const lines *grid, int64_t index);

/* The memory that a tile lies in, from its first element on; 0 if most of that is not the tile's.
 */
static inline int64_t bytes_spanned(const lines *grid, int64_t rows, int64_t width, int64_t size) {
    const int64_t along = (rows - 1) * grid->along.input_stride;
    const int64_t across = (width - 1) * grid->across.input_stride;
    const bool is_compact = along >= 0 && across >= 0 && along + across < 4 * rows * width;
    return is_compact ? (along + across + 1) * size : 0;
}

/* Up to `width` of a piece's lines, from number `line` on. */
static inline piece lines_from(const lines *grid, piece part, int64_t line, int64_t width) {
    part.width = least(width, part.width - line);
    part.input_offset += line * grid->across.input_stride;
    part.output_offset += line * grid->across.output_stride;
    return part;
}

#endif
