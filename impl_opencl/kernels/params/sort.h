#ifndef PARAMS_SORT_H
#define PARAMS_SORT_H

#include "frame.h"

typedef struct sort_params {
    i64 descending;
    i64 nan_is_greatest;
    i64 zeros_tie;
    i64 has_values;
    i64 radix;
    i64 shift; /* of this pass's digit */
} sort_params;

#endif
