/* The worker's answers to perf/benchmark.c. A question names a workload, a size, and whether it is
 * for the driver's copy. Each reply is a verdict with more members. */
#ifndef SEAM_PERF_WORKER_SERVE_H
#define SEAM_PERF_WORKER_SERVE_H

#include "harness/worker/launch.h"

/* Whether the plug-in takes the workload, and with how much scratch memory. */
json_t *serve_bench_survey(launcher *on, const json_t *question);

/* Times one repetition, and sets the benchmark up if it is the first. With "end" it makes the last
 * checks instead, and frees the benchmark, as a failure does too. */
json_t *serve_bench_repeat(launcher *on, const json_t *question);

/* Makes a workload's inputs and answer. Only the reference's worker is asked. */
json_t *serve_bench_dataset(launcher *on, const json_t *question);

#endif
