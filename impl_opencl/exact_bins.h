/* Turns a histogram's limits into fixed-point numbers with which integers are binned exactly. */
#ifndef OPENCL_EXACT_BINS_H
#define OPENCL_EXACT_BINS_H

#include "kernels/params/histogram.h"

/* Fills `params->integer`, given its `bins`, `clamps` and `open`. */
void set_exact_bins(histogram_params *params, format element, float min, float max);

#endif
