/* Emptying the caches before a call, for --cold. */
#ifndef SEAM_PERF_WORKER_EVICT_H
#define SEAM_PERF_WORKER_EVICT_H

#include "harness/worker/device.h"

/* Pushes other bytes through the caches of the device, or through those of every host core. */
bool evict_caches(const device *on, verdict *outcome);

/* Frees the memory that this takes. */
void evict_release(const device *on);

#endif
