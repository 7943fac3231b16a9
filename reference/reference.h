/* One function per operation, and the pieces of them that the judges build on. */
#ifndef SEAM_REFERENCE_REFERENCE_H
#define SEAM_REFERENCE_REFERENCE_H

#include "harness/core/line.h"

#include <seam/reference.h>

#define SEAM_OP(name) seam_status reference_##name(const seam_call *call);
#include "reference/operations.def"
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

typedef struct ranked {
    uint64_t rank;
    uint64_t bits[2]; /* whatever goes with it */
} ranked;

/* Sorts by rank, and keeps ties in order. The array has room for half as many again. */
void sort_ranked(ranked *entries, int64_t count);

double mean_of(line row);
double mean_square_about(line row, double centre);

/* The order in which top_k takes elements. */
ordering top_k_ordering(bool takes_greatest);

/* The indices that go with line number `l` of gather's output, or of scatter's updates. */
static inline line indices_of_line(const seam_call *call, int axis, int64_t l) {
    const DLTensor *indices = &call->inputs[1];
    return indices->ndim == 1 ? row_of(indices, 0) : line_of(indices, axis, l);
}

__attribute__((always_inline)) static inline double real_at(line along, int64_t i) {
    return line_get(along, i).real;
}

__attribute__((always_inline)) static inline void line_set_real(line along, int64_t i,
                                                                double value) {
    line_set(along, i, ((number){.real = value}));
}

static inline int64_t index_at(line indices, int64_t i) {
    return (int64_t)line_get(indices, i).integer;
}

/* Copies a whole line bit for bit. */
static inline void line_copy(line to, line from) {
    for (int64_t i = 0; i < to.length; i++) line_move(to, i, from, i);
}

#endif
