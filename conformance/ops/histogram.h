/* The parts of the histogram's examiner. */
#ifndef SEAM_CONFORMANCE_OPS_HISTOGRAM_H
#define SEAM_CONFORMANCE_OPS_HISTOGRAM_H

#include "conformance/generate/generate.h"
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

binning request_binning(const request *of);

/* The least precise type in which the implementation may bin; an integer type means exactly. */
seam_type histogram_precision(const request *of);

/* A sample within this many times max(|x|, |min|, |max|) of an inner edge may fall either way. */
double histogram_margin(const request *of);

void histogram_fill(const test_case *of, const tensor *main);
void histogram_finish(const test_case *of, const tensor *inputs);
void histogram_excuse(const experiment *of, const tensor *observed, const tensor *expected);

#endif
