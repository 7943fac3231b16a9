/* What gather and scatter share: which cell of the values each moved element belongs to.
 *
 * `form=take` is `form=along` with its indices broadcast. If one index stands for many adjacent
 * elements, those make a slice, and only each slice's first cell is worked out. */
#ifndef OPENMP_INDEXING_H
#define OPENMP_INDEXING_H

#include "blocks/lookahead.h"
#include "blocks/strided.h"

enum { INDEX_TILE = TILE_BYTES / sizeof(int64_t) };

typedef struct indexing {
    flat indices;        /* one for each slice */
    flat origins;        /* the offset of each slice's cell, were its index 0 */
    flat slice;          /* the cells of the slice that is at offset 0 */
    int64_t axis_stride; /* of the cells */
    bool is_near; /* the cells along the axis share a few tiles, so none is worth a prefetch */
    int64_t line_bytes; /* that they span */
    int64_t tile;       /* of slices, at most INDEX_TILE */
} indexing;

/* The call's second input has the indices. `moved` is gather's output, or scatter's updates. */
indexing indexing_of(const seam_call *call, const DLTensor *cells, const DLTensor *moved,
                     const launch *how) PER_LEVEL(indexing_of);

/* The offsets, in elements, of the cells of `count` slices from number `first` on. */
void find_cells(const indexing *by, int64_t first, int64_t count, int64_t *offsets)
    PER_LEVEL(find_cells);

/* Where the elements of a dense view lie, a few tiles after these. */
static inline lookahead further_on(const flat *view, int64_t first, int64_t count) {
    return (lookahead){{beyond(view->data, (first + 2 * count) * view->size)},
                       {view->dense ? count * view->size : 0}};
}

/* Lets a loop over `count` offsets prefetch INDEX_LEAD ahead to its end. They need that room. */
static inline void pad_offsets(int64_t *offsets, int64_t count) {
    for (int i = 0; i < INDEX_LEAD; i++) offsets[count + i] = count > 0 ? offsets[count - 1] : 0;
}

/* Prefetches the start of a slice. The hardware follows a long one by itself. */
static inline void prefetch_slice(const char *start, int64_t bytes) {
    for (int64_t at = 0; at < least(bytes, SHORT_COPY_BYTES); at += CACHE_LINE) prefetch(start, at);
}

#endif
