/* How long this process's threads wait for a core, as the scheduler counts it. */
#ifndef SEAM_PERF_WORKER_WAIT_METER_H
#define SEAM_PERF_WORKER_WAIT_METER_H

#include "perf/lap.h"

#include <glib.h>

typedef struct wait_meter {
    GArray *threads;
} wait_meter;

/* Watches the threads that there are now. */
wait_meter wait_meter_open(void);
void wait_meter_close(wait_meter *meter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(wait_meter, wait_meter_close)

/* What has been added since the last reading. Zeros on a system that does not count. */
core_waits wait_meter_read(const wait_meter *meter);

#endif
