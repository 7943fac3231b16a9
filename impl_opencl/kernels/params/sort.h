#ifndef PARAMS_SORT_H
#define PARAMS_SORT_H

#include "order.h"

typedef struct sort_params {
    ordering order;
    i64 has_values;
    i64 radix;
    i64 shift;      /* of this pass's digit */
    i64 last_place; /* this pass drops the keys that come later */
} sort_params;

#endif
