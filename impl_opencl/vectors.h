/* Chooses the shape of a CPU's vectors; see kernels/blocks/words.cl. Set the operands first. */
#ifndef OPENCL_VECTORS_H
#define OPENCL_VECTORS_H

#include "task.h"

enum { MIN_VECTOR_WIDTH = 8, MAX_VECTOR_WIDTH = 16 };

/* Sets the grid, and if the call is `vectorized` lets vectors run the way that memory does: across
 * the lines, or along them with at most `max_along` components. */
void plan_vectors(task *t, grid_request request, i64 word_bytes, i64 max_along);

/* For a CPU that reads across lines and writes along them: narrow chunks, so that neighbouring
 * lines share cache lines, and packs where they are possible. */
void plan_turning(task *t, grid_request request);

#endif
