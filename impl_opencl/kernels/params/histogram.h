#ifndef PARAMS_HISTOGRAM_H
#define PARAMS_HISTOGRAM_H

#include "frame.h"

/* Enough for any limits that are exact in f32, and any 64-bit sample. */
enum { MAX_FRACTION_WORDS = 6 };

typedef struct fixed_point {
    u64 fraction[MAX_FRACTION_WORDS]; /* least significant first */
    u64 whole;
} fixed_point;

/* Samples are counted from their type's lowest value. One from `lowest` to `highest` falls in bin
 * floor(intercept + (sample - lowest) * slope). */
typedef struct integer_bins {
    u64 lowest;
    u64 highest;
    i64 fraction_words;
    fixed_point slope;
    fixed_point intercept;
} integer_bins;

/* A sample from `min` to `max` falls in bin floor((sample - min) * shrink * scale). `shrink` is a
 * power of two that keeps the arithmetic in range. All four are bits of the working type. */
typedef struct real_bins {
    u64 min;
    u64 max;
    u64 shrink;
    u64 scale;
} real_bins;

typedef struct histogram_params {
    layout samples; /* of one batch */
    i64 bins;
    i64 clamps;
    i64 open;
    i64 entries; /* counters in one private histogram */
    i64 copies;  /* private histograms in a work-group; a power of two */
    integer_bins integer;
    real_bins real;
} histogram_params;

#endif
