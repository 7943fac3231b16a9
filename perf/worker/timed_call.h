/* One benchmark in the worker: its calls, and the checks that make their time worth having. */
#ifndef SEAM_PERF_WORKER_TIMED_CALL_H
#define SEAM_PERF_WORKER_TIMED_CALL_H

#include "perf/worker/resident.h"
#include "perf/worker/stopwatch.h"
#include "perf/worker/timed_judge.h"

typedef struct timed_call {
    launcher *launcher;
    offer offer;
    bool is_yardstick; /* the platform's own copy, which is not suspected of remembering */
    mapped_dataset data;
    resident_tensors tensors;
    timed_judge judge;
    stopwatch stopwatch;
} timed_call;

/* Takes one that has its launcher, its offer and its flags. Places the tensors, makes the first
 * call and judges it. */
bool timed_call_prepare(timed_call *timing, const char *dataset_path, verdict *outcome);

/* Times one repetition. It then judges a small result, and a quick call's variations. */
bool timed_call_repeat(timed_call *timing, reading *result, verdict *outcome);

/* After the last repetition: the checks that are too slow for each one. */
bool timed_call_finish(timed_call *timing, verdict *outcome);

void timed_call_free(timed_call *timing);

#endif
