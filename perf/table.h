/* The results of a run, for a terminal. */
#ifndef SEAM_PERF_TABLE_H
#define SEAM_PERF_TABLE_H

#include "perf/benchmark.h"

/* A row for each benchmark that was timed or failed. With `is_brief`, the times of a workload are
 * shown at its largest size only. */
void table_append(GString *text, const GPtrArray *benchmarks, bool is_brief);

/* A line for each implementation, on what was timed and what was not; and one for each skip. */
void table_append_summary(GString *text, const timed_set *timed_impls, const GPtrArray *benchmarks);

#endif
