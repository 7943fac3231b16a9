/* A whole run of `seam bench`: from a plan and a set to benchmarks, and their file. */
#ifndef SEAM_PERF_RUN_H
#define SEAM_PERF_RUN_H

#include "perf/batch.h"
#include "perf/plan.h"

/* `share` goes from 0 to 1. */
typedef void (*bench_progress)(double share, const char *activity);

/* Returns every benchmark that was considered, be it timed, failed, declined or too large. Ctrl-C
 * ends it early. `progress` may be NULL. */
GPtrArray *bench_run(const bench_plan *plan, const timed_set *timed_impls, bench_progress progress);

/* The benchmark file, after bench_run. */
char *bench_file(const bench_plan *plan, const timed_set *timed_impls, const GPtrArray *benchmarks);

#endif
