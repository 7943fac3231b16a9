/* Sorting one long range by all threads together. They partition it by the highest bits in which
 * its keys differ, until each bucket is small enough for one of them (sorter.h). */
#ifndef OPENMP_TEAM_SORT_H
#define OPENMP_TEAM_SORT_H

#include "blocks/sorter.h"

typedef struct team_sort {
    ordering order;
    int64_t length; /* of the range */
    int64_t cached; /* the most records that are sorted without partitioning */
    int threads;
    int64_t *counts; /* scratch memory: a row of buckets for each thread */
} team_sort;

/* The caller sets `counts`. */
static inline team_sort team_sort_of(ordering order, int64_t length, int threads,
                                     const launch *how) {
    const int64_t cached = how->tuning->sort_bytes / (order.key_size + order.value_size);
    return (team_sort){order, length, cached, threads, NULL};
}

static inline int64_t team_sort_scratch_size(const team_sort *job) {
    return job->threads * (int64_t)sizeof *job->counts << partition_bits(job->length);
}

void sort_together(const team_sort *job, range r) PER_LEVEL(sort_together);

#endif
