/* Which cases a suite holds. The planner knows nothing of any implementation's faults. */
#ifndef SEAM_CONFORMANCE_PLAN_PLAN_H
#define SEAM_CONFORMANCE_PLAN_PLAN_H

#include "harness/cases/case.h"

/* Raise it with any change to what is planned: a run is resumed only under the same plan. */
#define PLAN_REVISION 1

enum { DEFAULT_SEED = 1 };

typedef enum suite { SUITE_QUICK, SUITE_STANDARD, SUITE_DEEP, SUITE_HUGE } suite;
extern const char *const suite_names[];

typedef struct plan_spec {
    suite suite;
    uint64_t seed;
    int64_t round;     /* the deep suite goes on from one to the next */
    int shard, shards; /* counted from 1 */

    /* What a plug-in said of itself; any may be NULL. */
    const json_t *survey;
    const json_t *tiles;
    const json_t *variants;
} plan_spec;

/* An array of test_case, from small to large. */
GArray *plan_operation(const plan_spec *spec, const operation *op);

#endif
