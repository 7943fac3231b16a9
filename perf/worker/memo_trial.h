/* Finding a cache of answers that is keyed on the inputs' contents. It is never wrong, so only time
 * shows it: a call on inputs that it has not seen takes far longer than the same call again. */
#ifndef SEAM_PERF_WORKER_MEMO_TRIAL_H
#define SEAM_PERF_WORKER_MEMO_TRIAL_H

#include "perf/worker/resident.h"
#include "perf/worker/stopwatch.h"

/* Makes new inputs out of `inputs`, which the tensors must hold, and leaves them changed. */
bool memo_trial_passes(const resident_tensors *tensors, const stopwatch *watch,
                       const tensor *inputs, verdict *outcome);

#endif
