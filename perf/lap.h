/* A lap: calls that were timed together. These rules say whether its time can be believed. */
#ifndef SEAM_PERF_LAP_H
#define SEAM_PERF_LAP_H

#include <stdbool.h>
#include <stdint.h>

/* In seconds, for all its calls. */
typedef struct lap {
    int64_t calls;
    double host;   /* on the host's clock, until the device had finished */
    double device; /* on the plug-in's, if it has one */
    double lost;   /* that the worker's threads waited for cores which something else had */
} lap;

/* What the scheduler counted for the threads of a process over some time. */
typedef struct core_waits {
    double seconds; /* spent ready to run, but with no core */
    int64_t turns;  /* on a core */
    int threads;    /* that ran */
} core_waits;

/* The waiting that neither waking up nor having more threads than cores explains. */
double seconds_lost(core_waits waits, double elapsed, int cores);

bool lap_is_disturbed(const lap *timed);

typedef enum clock_verdict {
    CLOCK_AGREES,
    CLOCK_EXCUSED, /* the host's ran on while the worker had no core */
    CLOCK_DIFFERS, /* by what a right clock could leave out, or by too little to be sure */
    CLOCK_IS_WRONG /* unless the lap is too short to hide the wait for the device */
} clock_verdict;

/* `queues_work` is for a plug-in that has `synchronize`, whose clock may leave out launches. */
clock_verdict lap_judge_clock(const lap *timed, bool queues_work);

/* Whether a call on new inputs took so much longer than the next, on the same inputs, that caches
 * and branch predictors cannot have made the difference. */
bool looks_remembered(double first_seconds, double again_seconds);

#endif
