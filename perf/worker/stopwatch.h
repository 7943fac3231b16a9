/* Timing one call, by the device's clock if it has one. */
#ifndef SEAM_PERF_WORKER_STOPWATCH_H
#define SEAM_PERF_WORKER_STOPWATCH_H

#include "harness/worker/device.h"

typedef struct stopwatch {
    const device *device;
    const seam_call *call;
    bool is_driver; /* the `copy` slot stands in for `run` */
    bool is_cold;
    double quickest; /* seconds per call so far, on the host's clock: it sizes the batches */
} stopwatch;

typedef struct lap {
    double seconds; /* per call */
    int64_t calls;
} lap;

/* Makes one call whose time does not count. It must come first. */
bool stopwatch_warm_up(stopwatch *watch, verdict *outcome);

/* One repetition: the median of a few batches of calls. */
bool stopwatch_repeat(stopwatch *watch, lap *result, verdict *outcome);

#endif
