/* How many cases came to each status. */
#ifndef SEAM_CORE_TALLY_H
#define SEAM_CORE_TALLY_H

#include "harness/core/results.h"

typedef struct tally {
    int64_t counts[STATUS_COUNT];
    int64_t expected; /* of the failures */
    int64_t weak;     /* of the passes: zeros would have passed too */
    int64_t nonempty; /* of those that ran */
} tally;

static inline int64_t tally_failures(const tally *counted) {
    return counted->counts[STATUS_FAIL] + counted->counts[STATUS_CRASH] +
           counted->counts[STATUS_TIMEOUT];
}

static inline int64_t tally_ran(const tally *counted) {
    return counted->counts[STATUS_PASS] + tally_failures(counted);
}

static inline int64_t tally_offered(const tally *counted) {
    return tally_ran(counted) + counted->counts[STATUS_UNSUPPORTED] +
           counted->counts[STATUS_SKIPPED];
}

static inline void tally_add(tally *to, const tally *more) {
    for (int status = 0; status < STATUS_COUNT; status++)
        to->counts[status] += more->counts[status];
    to->expected += more->expected;
    to->weak += more->weak;
    to->nonempty += more->nonempty;
}

#endif
