/* Cuts a tensor into work for an operation along one axis.
 *
 * A panel is some lines side by side, and a tile is some rows of a panel: a row has one element of
 * each line. A long line that lies along memory is a panel of its own, with vectors along it.
 * Columns and short lines share a panel, one in each lane. Threads take whole panels if there are
 * enough; if not, each panel is cut into linked pieces. */
#ifndef OPENMP_LINES_H
#define OPENMP_LINES_H

#include "blocks/strided.h"

typedef struct line_axis {
    int64_t extent;
    int64_t input_stride;
    int64_t output_stride;
} line_axis;

typedef struct lines {
    line_axis along;
    line_axis across; /* the axis that a panel is cut from */
    line_axis outer[SEAM_MAX_RANK - 2];
    int64_t width;     /* of a full panel */
    int64_t tile_rows; /* a power of two */
    int64_t piece_rows;
    int64_t panels_across;
    int64_t pieces_per_panel;
    int64_t pieces;
    bool linked;
} lines;

typedef struct piece {
    int64_t panel;
    int64_t width;
    int64_t input_offset; /* of the panel's first row, in elements */
    int64_t output_offset;
    int64_t begin; /* rows */
    int64_t end;
} piece;

/* Chooses panels and tiles, for tiles of at most `tile` elements. Panels are left whole. */
lines lines_of(const DLTensor *input, const DLTensor *output, int axis, int64_t tile);

/* Cuts panels into pieces of at most `limit` rows, if whole ones would leave threads idle. */
void share_lines(lines *grid, const launch *how, int threads, int64_t limit);

piece piece_of(const lines *grid, int64_t index);

#endif
