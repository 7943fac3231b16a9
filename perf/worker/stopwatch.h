/* Timing one call, by the device's clock if it has one that agrees with the host's. */
#ifndef SEAM_PERF_WORKER_STOPWATCH_H
#define SEAM_PERF_WORKER_STOPWATCH_H

#include "harness/worker/device.h"
#include "perf/lap.h"

typedef struct stopwatch {
    const device *device;
    const seam_call *call;
    bool is_driver; /* the `copy` slot stands in for `run` */
    bool is_cold;

    /* For a call in place: puts its inputs back, before each call and off the clock. */
    bool (*restore)(void *owner, verdict *outcome);
    void *owner;

    bool uses_device_clock;
    double quickest;     /* seconds per call so far, on the host's clock: it sizes the laps */
    int64_t least_calls; /* in a lap, for the wait for the device not to matter */
} stopwatch;

typedef struct reading {
    double seconds; /* per call */
    int64_t calls;  /* that were timed together */
    bool is_disturbed;
} reading;

/* Makes one call whose time does not count. It must come first. */
bool stopwatch_warm_up(stopwatch *watch, verdict *outcome);

/* Makes one call on the inputs as they are, and waits for it. */
bool stopwatch_call_once(const stopwatch *watch, lap *timed, verdict *outcome);

/* One repetition: the median of a few laps. It fails if the device's clock cannot be right. */
bool stopwatch_repeat(stopwatch *watch, reading *result, verdict *outcome);

#endif
