/* One function per operation, and the pieces of them that the judges build on. */
#ifndef SEAM_REFERENCE_REFERENCE_H
#define SEAM_REFERENCE_REFERENCE_H

#include "harness/core/line.h"

#include <seam/reference.h>

#define SEAM_OP(name) seam_status reference_##name(const seam_call *call);
#include <seam/ops.def>
#undef SEAM_OP

bool tensors_equal(const DLTensor *a, const DLTensor *b, double atol);
uint64_t tensor_hash(const DLTensor *tensor);

typedef struct binning {
    int64_t bins;
    double min, max;
    bool drops, is_open;
} binning;

binning binning_of(const seam_call *call);

/* The bin of a sample, or -1 if it is not counted. */
int64_t bin_of(const binning *rule, long double x);

typedef struct ordering {
    bool descending, nans_tie, zeros_tie;
} ordering;

ordering ordering_of(const seam_call *call);

/* A number that orders keys as `sort` does, and is the same for keys that tie. */
uint64_t sort_rank(const ordering *order, seam_type type, const void *key);

#endif
