/* One benchmark in the worker: its tensors, kept on the device from the first repetition to the
 * last, and the checks that make its time worth having. */
#ifndef SEAM_PERF_WORKER_TRIAL_H
#define SEAM_PERF_WORKER_TRIAL_H

#include "perf/worker/offer.h"
#include "perf/worker/slab.h"
#include "perf/worker/stopwatch.h"

typedef struct trial {
    launcher *launcher;
    offer offer;
    experiment mapped;  /* the dataset */
    experiment changed; /* for another convention: the same inputs, and an answer of its own */
    slab inputs[MAX_INPUTS], outputs[MAX_OUTPUTS], scratch;
    GBytes *accepted; /* the outputs that were last judged right, if they are small */
    stopwatch stopwatch;
    double upload_seconds, download_seconds;
} trial;

/* Takes a zeroed trial whose `launcher` and `offer` are set. Places the tensors, makes the first
 * call and judges it. */
bool trial_prepare(trial *of, const char *dataset_path, bool is_driver, bool is_cold,
                   verdict *outcome);

/* Small results are judged after every repetition, and large ones after the last. */
bool trial_repeat(trial *of, bool is_last, lap *result, verdict *outcome);

void trial_free(trial *of);

#endif
