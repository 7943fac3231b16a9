/* A workload as one plug-in agrees to take it. */
#ifndef SEAM_PERF_WORKER_OFFER_H
#define SEAM_PERF_WORKER_OFFER_H

#include "perf/sized_workload.h"

/* It must not be copied. */
typedef struct offer {
    sized_workload work;
    request request; /* the workload's, or the same in another config */
    bool is_changed; /* the latter */
    bound_call bound;
    size_t scratch_size;
} offer;

/* `is_driver` asks for the `copy` slot in place of an operation. */
bool offer_make(offer *made, const sized_workload *work, const launcher *to, bool is_driver,
                verdict *outcome);

/* The bytes by which an input lies past an aligned address. */
size_t offer_input_skip(const offer *offered, int input);

/* The case's id, and the parameters that were changed. */
char *offer_describe(const offer *offered);

#endif
