/* One workload on one implementation, as the supervisor sees it. perf/worker/ has the other side.
 */
#ifndef SEAM_PERF_BENCHMARK_H
#define SEAM_PERF_BENCHMARK_H

#include "harness/core/quantile.h"
#include "perf/dataset.h"
#include "perf/driver.h"
#include "perf/timed_impl.h"

typedef struct benchmark {
    char *name; /* WORKLOAD/LABEL/N */
    const workload *workload;
    int64_t n;
    int64_t load; /* for the limits on time */
    const timed_impl *timed_impl;
    int repetitions;
    bool is_cold;

    verdict outcome; /* a pass for as long as nothing has gone wrong */
    char *label;     /* the case, and any parameter that the implementation needed changed */
    char *dataset_path;
    driver_sample latest;
    GArray *seconds; /* of each repetition so far */
} benchmark;

/* Asks the implementation whether it takes the workload, and for how much scratch memory: see
 * `outcome`. */
benchmark *benchmark_new(const sized_workload *work, const timed_impl *by, int repetitions,
                         bool is_cold);
void benchmark_free(benchmark *entry);

/* Has the reference's worker make it. Otherwise the verdict is a skip, which may blame the
 * reference. */
dataset *dataset_make(const sized_workload *work, const timed_impl *reference, verdict *outcome);

void benchmark_use(benchmark *entry, const dataset *data);

/* Times one repetition, unless an earlier one went wrong. */
void benchmark_repeat(benchmark *entry);

/* Whether every repetition was made, and the results were right. */
bool benchmark_is_timed(const benchmark *entry);

/* "wrong: ...", "crash: ..." or "timeout: ...", on one line; NULL if it did not fail. */
char *benchmark_failure(const benchmark *entry);

#endif
