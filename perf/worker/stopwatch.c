#include "perf/worker/stopwatch.h"

#include "harness/core/machine.h"
#include "harness/worker/remarks.h"
#include "perf/worker/evict.h"
#include "perf/worker/slab.h"
#include "perf/worker/wait_meter.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_LAPS = 5, MOST_CALLS = 1 << 20, CLOCK_TRIES = 3, LENGTHENING = 4 };

static const double LAP_SECONDS = 1e-3;        /* reading a driver's clock takes about 1% of it */
static const double REPETITION_SECONDS = 0.02; /* no further lap starts after this long */
static const double LONG_CALL_SECONDS = 0.05;  /* what the caches held before hardly matters */
static const double COARSEST_TICK_SECONDS = 0.1;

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

static bool refuse_clock(const lap *timed, verdict *outcome) {
    return verdict_set(outcome, STATUS_FAIL, "timer_stop gave %.3g s for work that took %.3g s",
                       timed->device, timed->host);
}

static bool time_lap(const stopwatch *watch, const wait_meter *meter, lap *timed,
                     verdict *outcome) {
    wait_meter_read(meter);
    const double start = host_seconds();
    const bool is_queued = watch->uses_device_clock
                               ? time_on_device(watch, timed->calls, &timed->device, outcome)
                               : queue_calls(watch, timed->calls, outcome);
    if (!is_queued) {
        g_auto(verdict) drained = {0}; /* queued work must not outlive its memory */
        outcome->spoils_worker |= !device_synchronize(watch->device, &drained);
        return false;
    }
    if (!device_synchronize(watch->device, outcome)) {
        outcome->spoils_worker = true;
        return false;
    }
    timed->host = fmax(host_seconds() - start, 1e-9);
    timed->lost = seconds_lost(wait_meter_read(meter), timed->host, machine_cores());
    if (!watch->uses_device_clock) timed->device = timed->host;
    return (timed->device >= 0 && timed->device <= 2 * timed->host + COARSEST_TICK_SECONDS) ||
           refuse_clock(timed, outcome);
}

bool stopwatch_call_once(const stopwatch *watch, lap *timed, verdict *outcome) {
    g_auto(wait_meter) meter = wait_meter_open();
    *timed = (lap){.calls = 1};
    return time_lap(watch, &meter, timed, outcome);
}

bool stopwatch_warm_up(stopwatch *watch, verdict *outcome) {
    /* A clock can only be checked on calls that follow one another. */
    watch->uses_device_clock = watch->device->plugin->timer_start && !watch->restore;
    lap first;
    if (!stopwatch_call_once(watch, &first, outcome)) return false;
    watch->quickest = first.host;
    return true;
}

static int64_t calls_per_lap(const stopwatch *watch, bool is_cold) {
    if (is_cold || watch->restore) return 1;
    const double calls = fmax(ceil(LAP_SECONDS / watch->quickest), (double)watch->least_calls);
    return (int64_t)fmin(calls, MOST_CALLS);
}

static double seconds_per_call(const lap *timed) { return timed->device / (double)timed->calls; }

static int compare_laps(const void *left, const void *right) {
    const double a = seconds_per_call(left), b = seconds_per_call(right);
    return (a > b) - (a < b);
}

/* The median of the laps that nothing disturbed, or else the quickest. */
static bool time_laps(stopwatch *watch, bool is_cold, lap *chosen, verdict *outcome) {
    g_auto(wait_meter) meter = wait_meter_open();
    lap quiet[MOST_LAPS];
    size_t count = 0;
    *chosen = (lap){0};
    const double deadline = host_seconds() + REPETITION_SECONDS;
    /* Another benchmark ran last, so the first lap only refills the caches and wakes threads. */
    for (bool is_first = true; !chosen->calls || (count < MOST_LAPS && host_seconds() < deadline);
         is_first = false) {
        lap next = {.calls = calls_per_lap(watch, is_cold)};
        if ((watch->restore && !watch->restore(watch->owner, outcome)) ||
            (is_cold && !evict_caches(watch->device, outcome)) ||
            !time_lap(watch, &meter, &next, outcome)) {
            return false;
        }
        watch->quickest = fmin(watch->quickest, next.host / (double)next.calls);
        const bool is_lead_in = is_first && !is_cold && watch->quickest < LONG_CALL_SECONDS;
        if (is_lead_in || 2 * next.calls < calls_per_lap(watch, is_cold)) continue;
        if (!lap_is_disturbed(&next)) quiet[count++] = next;
        if (!chosen->calls || compare_laps(&next, chosen) < 0) *chosen = next;
    }
    qsort(quiet, count, sizeof *quiet, compare_laps);
    if (count > 0) *chosen = quiet[(count - 1) / 2];
    return true;
}

/* The wait for the device is at most a lone call's time, so here it is under an eighth. */
static bool hides_latency(const lap *timed, double lone_call_seconds) {
    return timed->calls == MOST_CALLS ||
           timed->host - timed->lost >= CLAMP(8 * lone_call_seconds, LONG_CALL_SECONDS, 1) ||
           timed->host >= 2;
}

static bool time_lone_call(const stopwatch *watch, double *seconds, verdict *outcome) {
    lap lone;
    if (!stopwatch_call_once(watch, &lone, outcome)) return false;
    *seconds = lone.host - lone.lost;
    return true;
}

/* While the clocks disagree the laps get longer, until only the clock itself can be the cause. */
static bool time_checked_laps(stopwatch *watch, lap *chosen, verdict *outcome) {
    const bool queues_work = watch->device->plugin->synchronize != NULL;
    for (int tries = 0, wrong = 0; tries < CLOCK_TRIES;) {
        if (!time_laps(watch, false, chosen, outcome)) return false;
        const clock_verdict found = lap_judge_clock(chosen, queues_work);
        if (found == CLOCK_AGREES || found == CLOCK_EXCUSED) return true;
        double lone_call_seconds = 0;
        if (!time_lone_call(watch, &lone_call_seconds, outcome)) return false;
        if (!hides_latency(chosen, lone_call_seconds)) {
            watch->least_calls = LENGTHENING * chosen->calls;
            continue;
        }
        tries++;
        wrong += found == CLOCK_IS_WRONG;
        if (wrong == CLOCK_TRIES) return refuse_clock(chosen, outcome);
    }
    remarks_warn("its clock does not agree with the host's, so some times are the host's");
    watch->uses_device_clock = false;
    watch->least_calls = 0;
    return time_laps(watch, false, chosen, outcome);
}

bool stopwatch_repeat(stopwatch *watch, reading *result, verdict *outcome) {
    lap chosen;
    const bool needs_warm_laps = !watch->is_cold || watch->uses_device_clock;
    if (needs_warm_laps && !time_checked_laps(watch, &chosen, outcome)) return false;
    if (watch->is_cold && !time_laps(watch, true, &chosen, outcome)) return false;
    if (chosen.device == 0) chosen.device = chosen.host; /* a lone call, between two ticks */
    *result = (reading){seconds_per_call(&chosen), chosen.calls, lap_is_disturbed(&chosen)};
    return true;
}
