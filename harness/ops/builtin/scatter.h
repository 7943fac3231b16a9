/* The parts of scatter's descriptor. */
#ifndef SEAM_OPS_BUILTIN_SCATTER_H
#define SEAM_OPS_BUILTIN_SCATTER_H

#include "harness/cases/generate/generate.h"

enum { SCATTER_VALUES, SCATTER_INDICES, SCATTER_UPDATES };

/* The indices that go with line number `l` of the updates. */
static inline line scatter_indices(const tensor *inputs, int axis, int64_t l) {
    const tensor *indices = &inputs[SCATTER_INDICES];
    return indices->desc.rank == 1 ? tensor_flat(indices) : tensor_line(indices, axis, l);
}

/* Accepts any update that sets a cell, and any order of a float sum. */
void scatter_accept(const experiment *data, const tensor *observed, const tensor *expected);

#endif
