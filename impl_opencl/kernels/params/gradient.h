#ifndef PARAMS_GRADIENT_H
#define PARAMS_GRADIENT_H

#include "frame.h"

/* The lines are the rows of all the images. */
typedef struct gradient_params {
    i64 rows; /* of one image */
    i64 row_stride;
} gradient_params;

#endif
