/* The repetitions of one benchmark, as a GArray in the order in which they were made, and the rules
 * for which of them to believe. A steady one kept its cores, and was not far slower than the quick
 * ones. */
#ifndef SEAM_PERF_REPETITIONS_H
#define SEAM_PERF_REPETITIONS_H

#include <glib.h>
#include <stdbool.h>

typedef struct repetition {
    double seconds;    /* of one call */
    double calls;      /* that were timed together */
    int round;         /* benchmarks of one workload and size take turns within a round */
    bool is_disturbed; /* something else had its cores */
} repetition;

bool repetitions_need_more(const GArray *made, int wanted);

/* Whether too few are steady for the median to be believed. */
bool repetitions_are_noisy(const GArray *made, int wanted);

/* The `wanted` ones to publish, in their order. */
GArray *repetitions_choose(const GArray *made, int wanted);

#endif
