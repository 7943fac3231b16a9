/* reduce_by_key's commonest call: sums or counts of one dense line of 32-bit values and keys.
 *
 * One loop compares the keys, scans the values and packs both into the cache, eight at a time and
 * with no branch on the keys. As in select, a thread then learns from the chunk before where its
 * runs go, and what the first of them has summed to so far. */
#ifndef OPENMP_SUM_RUNS_H
#define OPENMP_SUM_RUNS_H

#include "blocks/simd.h"
#include "launch.h"

#include <seam/plugin.h>

/* Does the whole call, or returns false for any other call and at the portable level. */
bool try_sum_runs(const seam_call *call, const launch *how) PER_LEVEL(try_sum_runs);

#endif
