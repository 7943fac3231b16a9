/* The parameters of softmax and normalize. */
#ifndef PARAMS_ROWS_H
#define PARAMS_ROWS_H

#include "frame.h"

typedef struct rows_params {
    i64 logarithm;
    i64 centers; /* a layer norm takes the mean off; an RMS norm does not */
    i64 has_bias;
    u64 eps; /* bits of the working type */
} rows_params;

#endif
