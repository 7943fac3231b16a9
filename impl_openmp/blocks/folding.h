/* What reduce, arg_reduce, scan and the by-key operations share: a plan, and the loading and
 * storing of its tiles. Whatever the layout and type, a tile arrives dense and encoded for the
 * monoid. */
#ifndef OPENMP_FOLDING_H
#define OPENMP_FOLDING_H

#include "blocks/codec.h"
#include "blocks/lines.h"
#include "blocks/strided.h"
#include "blocks/team.h"

typedef struct folding {
    codec codec;
    lines grid;
    const char *input;
    char *output;
    int threads;
    bool stream;
    tile_buffer start; /* a row of codec.start */
} folding;

/* Where a tile goes back and forth while it is converted. */
typedef struct staging {
    tile_buffer buffers[2];
} staging;

/* Leaves panels whole; see share_lines(). */
void plan_folding(folding *plan, const DLTensor *input, const DLTensor *output,
                  const seam_fold *fold, const launch *how) PER_LEVEL(plan_folding);

/* The same for an operation that leaves one row of each panel. It shares the lines too. */
void plan_reduction(folding *plan, const DLTensor *input, const DLTensor *output,
                    const seam_fold *fold, const launch *how) PER_LEVEL(plan_reduction);

/* Declines an accumulator type other than the default. */
const char *accumulator_objection(const seam_call *call, const DLTensor *input,
                                  const DLTensor *output) PER_LEVEL(accumulator_objection);

/* The rows from `first` on. It points into the input itself if that needs no change. */
const void *load_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                      staging *stage) PER_LEVEL(load_tile);

/* The same rows lengthwise: one line after another. */
const void *load_lines(const folding *plan, const piece *part, int64_t first, int64_t rows,
                       staging *stage) PER_LEVEL(load_lines);

/* A loaded tile of `count` elements, where a cache line past its end can be read. */
const void *with_slack(const folding *plan, const void *tile, int64_t count, staging *stage)
    PER_LEVEL(with_slack);

/* Decodes `tile`, which must not lie in `stage`, into the output's rows from `first` on. */
void store_tile(const folding *plan, const piece *part, int64_t first, int64_t rows,
                const void *tile, staging *stage) PER_LEVEL(store_tile);

/* Writes one element of `size` bytes for each line, to the first row of an output like the plan's.
 */
void store_row(const lines *grid, const piece *part, void *output, const void *row, int64_t size)
    PER_LEVEL(store_row);

/* Combines the piece's rows from `first` to its end into the row `total`. */
void fold_rows(const folding *plan, const piece *part, int64_t first, void *total, staging *stage)
    PER_LEVEL(fold_rows);

void fill_with_identity(const folding *plan, const piece *part, tile_buffer *row)
    PER_LEVEL(fill_with_identity);

/* Wide panels are read in blocks of this many rows, so that each row is a stream. */
static inline int64_t block_rows(const lines *grid) { return most(grid->tile_rows, READ_STREAMS); }

/* Rows lie in tile buffers, whose slack takes the rest of the last vector. */
static inline void copy_row(const folding *plan, const piece *part, tile_buffer *to,
                            const tile_buffer *from) {
    const int64_t bytes = part->width * plan->codec.value_size;
    for (int64_t at = 0; at < bytes; at += VECTOR_BYTES) {
        store_raw(to->bytes + at, load_raw(from->bytes + at), false);
    }
}

/* Combines `row` into `total`, from the right. */
static inline void fold_row(const folding *plan, const piece *part, void *total, const void *row) {
    plan->codec.monoid->fold(total, row, 1, part->width * plan->codec.parts);
}

static inline pitch output_pitch(const lines *grid) {
    return (pitch){grid->along.output_stride, grid->across.output_stride};
}

static inline char *output_row(const folding *plan, const piece *part, int64_t row) {
    const int64_t offset = part->output_offset + row * plan->grid.along.output_stride;
    return plan->output + offset * plan->codec.output_size;
}

static inline const char *input_row(const folding *plan, const piece *part, int64_t row) {
    const int64_t offset = part->input_offset + row * plan->grid.along.input_stride;
    return beyond(plan->input, offset * plan->codec.input_size);
}

#endif
