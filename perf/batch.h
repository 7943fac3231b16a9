/* A batch: benchmarks that hold their memory at the same time, so that their repetitions can be
 * shuffled together and a change in the machine's speed meets them all alike. */
#ifndef SEAM_PERF_BATCH_H
#define SEAM_PERF_BATCH_H

#include "perf/benchmark.h"

/* Memory in bytes. */
typedef struct load {
    double host, device;
    double passing; /* on the host as well, but for one benchmark at a time */
} load;

typedef struct batch {
    GPtrArray *benchmarks; /* not owned */
    GPtrArray *datasets;
    load held, capacity;

    void (*on_repetition)(void *listener, const benchmark *next, bool is_extra);
    void *listener;
} batch;

void batch_init(batch *made, const timed_set *timed_impls);
void batch_clear(batch *group);

load load_of_dataset(const sized_workload *work);
load load_of_benchmark(const benchmark *entry, const sized_workload *work);
load load_sum(load a, load b);

/* Whether this would fit in an empty batch; and whether it should join what is there now. */
bool batch_could_hold(const batch *group, load more);
bool batch_has_room(const batch *group, load more);

/* Each holds its memory until the batch has run. The dataset is taken. */
void batch_add_dataset(batch *to, dataset *data, load needed);
void batch_add_benchmark(batch *to, benchmark *added, load needed);

/* Times the benchmarks in rounds, goes on with those that have not settled, and empties the batch.
 */
void batch_run(batch *group);

#endif
