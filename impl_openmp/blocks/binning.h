/* Which bin of a histogram a sample is in: the rule in double precision, and exactly for integers
 * where that is not enough. */
#ifndef OPENMP_BINNING_H
#define OPENMP_BINNING_H

#include <seam/tensor.h>

/* Up to here a limit's 24 bits times a number of bins are exact in a double. */
#define MAX_BINS (INT64_C(1) << 29)

/* A sample from `lowest` to `highest` is in bin (x - min) * scale + nudge, rounded down and brought
 * into range. Any other, a NaN too, is given the number `bins` and is not counted. */
typedef struct binning {
    int32_t bins;
    double min;
    double max;
    double scale;
    double nudge;
    double lowest;
    double highest;
    bool drops;
    bool closed;
    bool needs_exact; /* the formula above is not good enough: use bin_exactly() */
} binning;

binning binning_of(const seam_call *call);

/* `type` is an integer type of 32 or 64 bits. */
void bin_exactly(int32_t *bins, const void *samples, int64_t count, seam_type type,
                 const binning *rule);

#endif
