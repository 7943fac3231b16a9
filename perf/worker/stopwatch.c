#include "perf/worker/stopwatch.h"

#include "perf/worker/evict.h"
#include "perf/worker/slab.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LAPS = 5, MOST_CALLS = 1 << 20 };

static const double BATCH_SECONDS = 1e-3;      /* reading a driver's clock takes about 1% of it */
static const double REPETITION_SECONDS = 0.02; /* no further batch starts after this long */
static const double LONG_CALL_SECONDS = 0.05;  /* what the caches held before hardly matters */

static bool queue_calls(const stopwatch *watch, int64_t calls, verdict *outcome) {
    const seam_plugin *plugin = watch->device->plugin;
    const seam_call *call = watch->call;
    void *state = watch->device->state;
    const char *slot = watch->is_driver ? "copy" : "run";
    seam_status status = SEAM_OK;
    device_enter(slot);
    for (int64_t i = 0; i < calls && status == SEAM_OK; i++) {
        status = watch->is_driver ? plugin->copy(state, call->outputs[0].data, call->inputs[0].data,
                                                 (size_t)call->inputs[0].shape[0])
                                  : plugin->run(state, call);
    }
    return device_accept(watch->device, slot, status, outcome);
}

static bool time_on_device(const stopwatch *watch, int64_t calls, double *seconds,
                           verdict *outcome) {
    const device *on = watch->device;
    device_enter("timer_start");
    if (!device_accept(on, "timer_start", on->plugin->timer_start(on->state), outcome) ||
        !queue_calls(watch, calls, outcome)) {
        return false;
    }
    device_enter("timer_stop");
    return device_accept(on, "timer_stop", on->plugin->timer_stop(on->state, seconds), outcome);
}

static bool time_lap(stopwatch *watch, lap *batch, verdict *outcome) {
    const bool has_clock = watch->device->plugin->timer_start != NULL;
    double seconds = 0;
    const double start = host_seconds();
    const bool is_queued = has_clock ? time_on_device(watch, batch->calls, &seconds, outcome)
                                     : queue_calls(watch, batch->calls, outcome);
    if (!is_queued) {
        g_auto(verdict) drained = {0}; /* queued work must not outlive its memory */
        outcome->spoils_worker |= !device_synchronize(watch->device, &drained);
        return false;
    }
    if (!device_synchronize(watch->device, outcome)) {
        outcome->spoils_worker = true;
        return false;
    }
    const double elapsed = fmax(host_seconds() - start, 1e-9);
    if (has_clock && !(seconds > 0 && seconds <= 2 * elapsed + BATCH_SECONDS)) {
        return verdict_set(outcome, STATUS_FAIL, "timer_stop gave %.3g s for work that took %.3g s",
                           seconds, elapsed);
    }
    batch->seconds = (has_clock ? seconds : elapsed) / (double)batch->calls;
    watch->quickest = fmin(watch->quickest, elapsed / (double)batch->calls);
    return true;
}

bool stopwatch_warm_up(stopwatch *watch, verdict *outcome) {
    watch->quickest = INFINITY;
    return time_lap(watch, &(lap){.calls = 1}, outcome);
}

static int64_t calls_per_batch(const stopwatch *watch) {
    return watch->is_cold ? 1 : (int64_t)fmin(ceil(BATCH_SECONDS / watch->quickest), MOST_CALLS);
}

static int compare_laps(const void *left, const void *right) {
    const lap *a = left, *b = right;
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

bool stopwatch_repeat(stopwatch *watch, lap *result, verdict *outcome) {
    lap laps[MOST_LAPS];
    size_t count = 0;
    const double deadline = host_seconds() + REPETITION_SECONDS;
    /* Another benchmark ran last, so the first batch only refills the caches and wakes threads. */
    for (bool is_first = true; count == 0 || (count < MOST_LAPS && host_seconds() < deadline);
         is_first = false) {
        laps[count].calls = calls_per_batch(watch);
        if (watch->is_cold && !evict_caches(watch->device, outcome)) return false;
        if (!time_lap(watch, &laps[count], outcome)) return false;
        const bool is_lead_in = is_first && !watch->is_cold && watch->quickest < LONG_CALL_SECONDS;
        const bool was_too_short = 2 * laps[count].calls < calls_per_batch(watch);
        count += !is_lead_in && !was_too_short;
    }
    qsort(laps, count, sizeof *laps, compare_laps);
    *result = laps[(count - 1) / 2];
    return true;
}
