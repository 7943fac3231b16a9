#ifndef PARAMS_EQUAL_H
#define PARAMS_EQUAL_H

#include "frame.h"

typedef struct equal_params {
    i64 tolerant;
    u64 atol; /* bits of the working type */
} equal_params;

#endif
