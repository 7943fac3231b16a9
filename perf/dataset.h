/* A workload's inputs and the reference's answer, and the same for its variations. They take longer
 * to make than to time, so the reference's worker makes them once, in a file that lies in memory,
 * and every worker maps that. */
#ifndef SEAM_PERF_DATASET_H
#define SEAM_PERF_DATASET_H

#include "perf/variation.h"

enum { MOST_VERSIONS = 1 + MOST_VARIATIONS };

typedef struct traffic {
    uint64_t bytes_moved; /* the inputs and the result */
    uint64_t least_bytes; /* of those, what no short cut can leave out */
} traffic;

typedef struct dataset {
    int descriptor;
    traffic traffic;
} dataset;

/* In bytes: of one version, and the most that the file holds. */
size_t dataset_version_size(const sized_workload *work);
size_t dataset_size(const sized_workload *work);

/* The empty file, which the supervisor holds. */
dataset *dataset_new(const sized_workload *work, GError **error);
void dataset_free(dataset *data);

/* By which a worker can open it. */
char *dataset_path(const dataset *data);

/* Makes the data and the answers, in a worker. */
bool dataset_fill(const sized_workload *work, const char *path, traffic *measured,
                  verdict *outcome);

/* A dataset in a worker. What is written to its tensors stays in this process. */
typedef struct mapped_dataset {
    experiment versions[MOST_VERSIONS]; /* the one that is timed, then those with other answers */
    variation kinds[MOST_VERSIONS];
    int count;
    char *bytes;
    size_t size;
} mapped_dataset;

bool dataset_map(const sized_workload *work, const char *path, mapped_dataset *made,
                 verdict *outcome);
void dataset_unmap(mapped_dataset *mapped);

#endif
