/* The loops that combine updates into cells, for each type and `combine` of scatter. */
#ifndef OPENMP_UPDATER_H
#define OPENMP_UPDATER_H

#include "blocks/lookahead.h"

#include <seam/tensor.h>

typedef enum update_kind { UPDATE_SET, UPDATE_SUM, UPDATE_MIN, UPDATE_MAX } update_kind;

typedef struct updater {
    /* In order, and with `offsets` padded as by pad_offsets(). Near cells are not prefetched. */
    void (*at_offsets)(void *cells, const int64_t *offsets, const void *updates, int64_t count,
                       bool is_near, lookahead next);
    void (*adjacent)(void *cells, const void *updates, int64_t count);
} updater;

/* Any type can be set. The others need a real type of 32 bits or more. */
updater updater_of(update_kind kind, seam_type type) PER_LEVEL(updater_of);

#endif
