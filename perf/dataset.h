/* A workload's inputs and the reference's answer. They take longer to make than to time, so the
 * reference's worker makes them once, in a file that lies in memory, and every worker maps that. */
#ifndef SEAM_PERF_DATASET_H
#define SEAM_PERF_DATASET_H

#include "perf/sized_workload.h"

typedef struct dataset {
    int descriptor;
    uint64_t bytes_moved;
} dataset;

/* In bytes. */
size_t dataset_size(const sized_workload *work);

/* The empty file, which the supervisor holds. */
dataset *dataset_new(const sized_workload *work, GError **error);
void dataset_free(dataset *data);

/* By which a worker can open it. */
char *dataset_path(const dataset *data);

/* Makes the data and the answer, in a worker. */
bool dataset_fill(const sized_workload *work, const char *path, uint64_t *bytes_moved,
                  verdict *outcome);

/* Points the experiment's tensors into the dataset; what is written to them stays in this process.
 * It is ended with dataset_unmap, not experiment_clear. */
bool dataset_map(const sized_workload *work, const char *path, experiment *made, verdict *outcome);
void dataset_unmap(const sized_workload *work, experiment *mapped);

#endif
