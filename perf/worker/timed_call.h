/* One benchmark in the worker: its tensors, kept on the device from the first repetition to the
 * last, and the checks that make its time worth having. */
#ifndef SEAM_PERF_WORKER_TIMED_CALL_H
#define SEAM_PERF_WORKER_TIMED_CALL_H

#include "perf/worker/offer.h"
#include "perf/worker/slab.h"
#include "perf/worker/stopwatch.h"

typedef struct timed_call {
    launcher *launcher;
    offer offer;
    experiment mapped;  /* the dataset */
    experiment changed; /* for another config: the same inputs, and an answer of its own */
    slab inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch;
    GBytes *accepted; /* the outputs that were last judged right, if they are small */
    stopwatch stopwatch;
    double upload_seconds, download_seconds;
} timed_call;

/* Takes a zeroed trial whose `launcher` and `offer` are set. Places the tensors, makes the first
 * call and judges it. */
bool timed_call_prepare(timed_call *timing, const char *dataset_path, bool is_driver, bool is_cold,
                        verdict *outcome);

/* Small results are judged after every repetition, and large ones after the last. */
bool timed_call_repeat(timed_call *timing, bool is_last, lap *result, verdict *outcome);

void timed_call_free(timed_call *timing);

#endif
