/* The parameters of gather and scatter. Their lines follow the memory of what they write, whatever
 * `axis` is. The tensor that is indexed is seen at position 0 of that axis. */
#ifndef PARAMS_INDEXED_H
#define PARAMS_INDEXED_H

#include "order.h"

typedef struct gather_params {
    i64 value_stride; /* along `axis` */
} gather_params;

typedef struct scatter_params {
    /* Along `axis`. */
    i64 update_stride;
    i64 cell_stride;
    /* An update's position on `axis`, found as an offset is. */
    layout positions;
    i64 position_step;
    /* But for a sum: any update may win, or else the one that comes first in `order`. */
    i64 any_wins;
    ordering order;
} scatter_params;

#endif
