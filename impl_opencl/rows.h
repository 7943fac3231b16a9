/* The host's side of what softmax and normalize share; see kernels/blocks/row_passes.cl. */
#ifndef OPENCL_ROWS_H
#define OPENCL_ROWS_H

#include "kernels/params/rows.h"
#include "task.h"

/* Queues `source` on the lines of the first input along `axis`. A partial result is `statistics`
 * reals. */
void launch_rows(task *t, const char *source, const rows_params *params, int axis, i64 statistics);

#endif
