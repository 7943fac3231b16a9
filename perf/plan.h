/* What a run of `seam bench` times, and how. */
#ifndef SEAM_PERF_PLAN_H
#define SEAM_PERF_PLAN_H

#include "perf/workload.h"

typedef struct bench_plan {
    GPtrArray *workloads; /* those that were named; if none, the preset's */
    GArray *sizes;        /* of int64_t; likewise */
    bool is_full;
    bool is_cold;
    int repetitions;
    double gate_factor; /* of --fail-if-slower, such as 1.1; or 0 */
} bench_plan;

bench_plan bench_plan_new(void);
void bench_plan_clear(bench_plan *plan);

/* A workload's name; an operation's, which stands for all its workloads; or a case id. */
bool bench_plan_add_workloads(bench_plan *to, const char *name, GError **error);

/* Such as 16777216, 2^24, 2^24+1 or 10x2^24. */
bool bench_plan_add_size(bench_plan *to, const char *text, GError **error);

/* Whether the options make sense together, once all are known. */
bool bench_plan_check(const bench_plan *plan, GError **error);

/* A bit for the operation of each workload that was named. */
uint64_t bench_plan_named_ops(const bench_plan *plan);

/* False for the copy, unless it was named: it is then timed only as a roof. */
bool bench_plan_asks_for(const bench_plan *plan, const workload *work);

/* Every size at which something is timed, rising. */
GArray *bench_plan_sizes(const bench_plan *plan);

/* For one of those sizes. */
bool bench_plan_includes(const bench_plan *plan, const workload *work, int64_t n);

/* Appends a size as bench_plan_add_size reads it, in the shortest of those forms. */
void size_append(GString *text, int64_t n);

#endif
