/* One job on one entrant, as the supervisor sees it. perf/worker/ has the other side. */
#ifndef SEAM_PERF_BENCHMARK_H
#define SEAM_PERF_BENCHMARK_H

#include "perf/dataset.h"
#include "perf/driver.h"
#include "perf/field.h"

typedef struct benchmark {
    char *name; /* WORKLOAD/LABEL/N */
    const workload *workload;
    int64_t n;
    const entrant *entrant;
    int repetitions;
    bool is_cold;

    verdict outcome; /* a pass for as long as nothing has gone wrong */
    char *label;     /* the case, and any parameter that the entrant needed changed */
    char *dataset_path;
    driver_sample latest;
    GArray *seconds; /* of each repetition so far */
} benchmark;

/* Asks the entrant whether it takes the job, and for how much scratch memory: see `outcome`. */
benchmark *benchmark_new(const job *of, const entrant *by, int repetitions, bool is_cold);
void benchmark_free(benchmark *of);

void benchmark_use(benchmark *of, const dataset *data);

/* Times one repetition, unless an earlier one went wrong. */
void benchmark_repeat(benchmark *of);

/* Whether every repetition was made, and the results were right. */
bool benchmark_is_timed(const benchmark *of);

/* "wrong: ...", "crash: ..." or "timeout: ...", on one line; NULL if it did not fail. */
char *benchmark_failure(const benchmark *of);

/* The time that this share of the repetitions stayed under: 0.5 gives the median. */
double benchmark_quantile(const benchmark *of, double share);

#endif
