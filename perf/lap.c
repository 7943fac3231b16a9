#include "perf/lap.h"

#include <math.h>

static const double WAKE_SECONDS = 20e-6; /* another process keeps a core far longer */
static const double MOST_LOST_SHARE = 0.1;

static const double LEAST_AGREEING_SHARE = 0.85, LEAST_POSSIBLE_SHARE = 0.7;
static const double LAUNCH_SECONDS = 20e-6;
static const double LEAST_KERNEL_SHARE = 0.01; /* of a launch */
static const double LEAST_OWN_SHARE = 0.05;    /* the waits of many threads add up past the lap */

double seconds_lost(core_waits waits, double elapsed, int cores) {
    const double for_each_other = fmax(waits.threads - cores, 0) * elapsed;
    return fmax(waits.seconds - for_each_other - WAKE_SECONDS * (double)waits.turns, 0);
}

bool lap_is_disturbed(const lap *timed) { return timed->lost > MOST_LOST_SHARE * timed->host; }

clock_verdict lap_judge_clock(const lap *timed, bool queues_work) {
    if (LEAST_POSSIBLE_SHARE * timed->device > timed->host) return CLOCK_IS_WRONG;
    if (LEAST_AGREEING_SHARE * timed->device > timed->host) return CLOCK_DIFFERS;
    if (timed->device >= LEAST_AGREEING_SHARE * timed->host) return CLOCK_AGREES;
    const double own = fmax(timed->host - timed->lost, LEAST_OWN_SHARE * timed->host);
    if (timed->device >= LEAST_AGREEING_SHARE * own) return CLOCK_EXCUSED;
    const double launches = queues_work ? LAUNCH_SECONDS * (double)timed->calls : 0;
    const bool is_possible = timed->device + launches >= LEAST_POSSIBLE_SHARE * own &&
                             timed->device >= LEAST_KERNEL_SHARE * own;
    return is_possible ? CLOCK_DIFFERS : CLOCK_IS_WRONG;
}

/* A predictor can learn a short input by heart, and make its branches several times as fast. */
bool looks_remembered(double first_seconds, double again_seconds) {
    return first_seconds > fmin(10 * again_seconds + 20e-6, 3 * again_seconds + 1e-3);
}
