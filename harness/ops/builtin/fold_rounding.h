/* The proven bound on one float sum or product, worked out from its own terms. It is 0 where every
 * order of evaluation is exact. */
#ifndef SEAM_OPS_BUILTIN_FOLD_ROUNDING_H
#define SEAM_OPS_BUILTIN_FOLD_ROUNDING_H

#include "harness/core/line.h"

#include <seam/fold.h>

/* One part of one result, in a wider type. */
typedef struct wide {
    long double value;
    long double sides[2]; /* of a sum: its positive terms, and its negative ones */
    int lowest_bit;       /* of a sum: the exponent of the lowest bit set in any term */
    double odd;           /* of a product: its significand as an odd integer */
    double terms;
} wide;

typedef struct bounder {
    seam_fold fold;
    int digits; /* of the accumulator, which may be wider than the output */
    wide parts[2];
} bounder;

void bounder_start(bounder *bound);
void bounder_take(bounder *bound, number x);

/* Copies element `i` of `observed` to `expected` if it is within the bound of the terms so far. */
void bounder_settle(const bounder *bound, line observed, line expected, int64_t i);

#endif
