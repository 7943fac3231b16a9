/* How sort, top_k, arg_reduce and scatter order elements. */
#ifndef PARAMS_ORDER_H
#define PARAMS_ORDER_H

#include "frame.h"

enum { NAN_BY_SIGN, NAN_GREATEST, NAN_LEAST };

typedef struct ordering {
    i64 descending;
    i64 nan;
    i64 zeros_tie;
} ordering;

/* top_k selects by digits of this size. */
enum { SELECT_BITS = 8, SELECT_RADIX = 1 << SELECT_BITS };

/* The parameters of arg_reduce and top_k. */
typedef struct ranking_params {
    ordering order;
    i64 k;
} ranking_params;

#endif
