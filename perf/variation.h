/* Other inputs for the same call, with which a remembered answer is wrong. Each is a legal case of
 * its own, so the judge's promises hold for it. They are judged, and never timed. */
#ifndef SEAM_PERF_VARIATION_H
#define SEAM_PERF_VARIATION_H

#include "perf/sized_workload.h"

typedef enum variation {
    VARY_NOTHING,
    VARY_ONE_ELEMENT, /* which a sample of the inputs would miss */
    VARY_SEED,
    VARY_FILL, /* for where another seed gives the same answer, such as the maximum of bytes */
    VARIATION_KINDS
} variation;

enum { MOST_VARIATIONS = 2 };

/* How many to make: each costs a run of the reference. */
int variations_wanted(const sized_workload *work);

/* The kinds in the order in which to try them. Ends in VARY_NOTHING. */
const variation *variations_in_order(const sized_workload *work);

/* False if that would be no legal case. */
bool case_vary(const test_case *test, variation kind, test_case *varied);

#endif
