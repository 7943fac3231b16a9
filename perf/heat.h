/* A heat: benchmarks that hold their memory at the same time, so that their repetitions can be
 * shuffled together and a change in the machine's speed meets them all alike. */
#ifndef SEAM_PERF_HEAT_H
#define SEAM_PERF_HEAT_H

#include "perf/benchmark.h"

/* Memory in bytes. */
typedef struct load {
    double host, device;
    double passing; /* on the host as well, but for one benchmark at a time */
} load;

typedef struct heat {
    GPtrArray *benchmarks; /* not owned */
    GPtrArray *datasets;
    load held, capacity;

    void (*on_repetition)(void *listener, const benchmark *next);
    void *listener;
} heat;

void heat_init(heat *made, const field *entrants);
void heat_clear(heat *of);

load load_of_dataset(const job *of);
load load_of_benchmark(const benchmark *of, const job *work);
load load_sum(load a, load b);

/* Whether this would fit in an empty heat; and whether it should join what is there now. */
bool heat_could_hold(const heat *of, load more);
bool heat_has_room(const heat *of, load more);

/* Each holds its memory until the heat has run. The dataset is taken. */
void heat_add_dataset(heat *to, dataset *data, load needed);
void heat_add_benchmark(heat *to, benchmark *added, load needed);

/* Times the benchmarks, hands those that were right to the file, and empties the heat. */
void heat_run(heat *of);

#endif
