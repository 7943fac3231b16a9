/* The single-pass, segmented scan under scan, scan_by_key and reduce_by_key.
 *
 * When threads share a line, each takes a chunk that fits in its cache, folds the run that is still
 * open at the chunk's end, trades that for the carry of the chunks before, and then scans the chunk
 * from the cache while prefetching its next one. A thread with a line to itself only scans. */
#ifndef OPENMP_SWEEP_H
#define OPENMP_SWEEP_H

#include "blocks/folding.h"

typedef struct sweep sweep;

/* One tile of a sweep. */
typedef struct sweep_tile {
    const piece *part;
    int64_t first;     /* row */
    int64_t runs;      /* that ended before it */
    scan_request scan; /* ready but for `to`, `exclusive` and `stream` */
    staging *stage;
} sweep_tile;

struct sweep {
    folding plan;
    seam_fold fold;
    bool has_keys;
    flat keys;
    void (*visit)(const sweep *job, sweep_tile *tile); /* must run the tile's scan */
    const seam_call *call;

    /* What one linked piece hands to the next. */
    tile_buffer carry;
    int64_t runs;
};

/* Visits every tile of `values`. `keys` may be NULL. */
void run_sweep(const seam_call *call, const launch *how, const DLTensor *keys,
               const DLTensor *values, const DLTensor *output,
               void (*visit)(const sweep *job, sweep_tile *tile)) PER_LEVEL(run_sweep);

/* The same in two steps. */
void plan_sweep(sweep *job, const seam_call *call, const launch *how, const DLTensor *keys,
                const DLTensor *values, const DLTensor *output) PER_LEVEL(plan_sweep);
void start_sweep(sweep *job, const launch *how, void (*visit)(const sweep *job, sweep_tile *tile))
    PER_LEVEL(start_sweep);

/* Marks each of `count` keys, from `first` on, that is the last of its run. */
void mark_tails(uint8_t *tails, const flat *keys, int64_t first, int64_t count)
    PER_LEVEL(mark_tails);

#endif
