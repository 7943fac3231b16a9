/* The host's side of what reduce, segmented_reduce, scan and the by-key operations share. */
#ifndef OPENCL_FOLD_H
#define OPENCL_FOLD_H

#include "kernels/params/fold.h"
#include "task.h"

#include <seam/fold.h>

typedef struct fold {
    fold_params params;
    i64 acc_bytes;
    i64 pair_bytes; /* of an accumulator with a count */
} fold;

/* Sets the task up to fold `input` into `output`. `f` must outlive the launches. */
void begin_fold(task *t, fold *f, const char *source, seam_fold how, const DLTensor *input,
                const DLTensor *output);

/* The same, for kernels that take `length` steps along a line. */
void begin_fold_over(task *t, fold *f, const char *source, seam_fold how, const DLTensor *input,
                     const DLTensor *output, i64 length);

/* Queues the three passes of a scan. */
void launch_scan(task *t, const fold *f, i64 partial_bytes);

/* Queues the marking of runs for a fold that has begun, and then its scan. */
void launch_scan_by_key(task *t, fold *f, const DLTensor *keys);

#endif
