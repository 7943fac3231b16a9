/* The parts of the histogram's hooks. */
#ifndef SEAM_OPS_BUILTIN_HISTOGRAM_H
#define SEAM_OPS_BUILTIN_HISTOGRAM_H

#include "harness/cases/generate/generate.h"
#include "reference/reference.h"

typedef enum samples {
    SAMPLES_FILL,
    SAMPLES_CENTRES,
    SAMPLES_UNIFORM,
    SAMPLES_BEYOND,
    SAMPLES_SKEWED,
    SAMPLES_LIMITS,
    SAMPLES_EDGES
} samples;

binning request_binning(const request *call);

/* The least precise type in which the implementation may bin; an integer type means exactly. */
seam_type histogram_precision(const request *call);

/* A sample within this many times max(|x|, |min|, |max|) of an inner edge may fall either way. */
double histogram_margin(const request *call);

void histogram_fill(const test_case *test, const tensor *main);
void histogram_finish(const test_case *test, const tensor *inputs);
void histogram_accept_equivalent(const experiment *data, const tensor *observed,
                                 const tensor *expected);

#endif
