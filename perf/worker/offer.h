/* A job as one plug-in agrees to take it. */
#ifndef SEAM_PERF_WORKER_OFFER_H
#define SEAM_PERF_WORKER_OFFER_H

#include "perf/job.h"

/* It must not be copied. */
typedef struct offer {
    job job;
    request request; /* the job's, or the same in another convention */
    bool is_changed; /* the latter */
    bound_call bound;
    size_t scratch_size;
} offer;

/* `is_driver` asks for the `copy` slot in place of an operation. */
bool offer_make(offer *made, const job *work, const device *to, bool is_driver, verdict *outcome);

/* The case's id, and the parameters that were changed. */
char *offer_describe(const offer *of);

#endif
