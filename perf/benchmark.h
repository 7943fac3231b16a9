/* One workload on one implementation, as the supervisor sees it. perf/worker/ has the other side.
 */
#ifndef SEAM_PERF_BENCHMARK_H
#define SEAM_PERF_BENCHMARK_H

#include "harness/core/quantile.h"
#include "perf/dataset.h"
#include "perf/driver.h"
#include "perf/gate.h"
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
    driver_figures figures;
    double least_bytes; /* of `figures.bytes`, those that no short cut can leave out */
    GArray *made;       /* every repetition so far */
    GArray *seconds;    /* of those to publish, sorted; NULL until it is finished */

    const struct benchmark *rival; /* the first implementation's, if a gate compares the two */
    double gate_factor;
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
void benchmark_repeat(benchmark *entry, int round);

/* Whether a repetition is to be made again, for being disturbed or far slower than others. */
bool benchmark_needs_more(const benchmark *entry);

/* Has the last checks made, and frees its memory in the worker. */
void benchmark_finish(benchmark *entry);

/* Whether it was timed, but never settled. */
bool benchmark_is_noisy(const benchmark *entry);

/* Whether it and its rival are both right so far; and if so, what the gate says. */
bool benchmark_is_gated(const benchmark *entry);
gate_finding benchmark_against_rival(const benchmark *entry);

/* Whether every repetition was made, and the results were right. */
bool benchmark_is_timed(const benchmark *entry);

/* "wrong: ...", "crash: ..." or "timeout: ...", on one line; NULL if it did not fail. */
char *benchmark_failure(const benchmark *entry);

#endif
