/* Which cases a suite holds. The planner knows nothing of any implementation's faults. */
#ifndef SEAM_CONFORMANCE_PLAN_PLAN_H
#define SEAM_CONFORMANCE_PLAN_PLAN_H

#include "harness/cases/case.h"

/* Raise it with any change to what is planned: a run is resumed only under the same plan. */
#define PLAN_REVISION 5

enum { DEFAULT_SEED = 1 };

typedef enum suite { SUITE_QUICK, SUITE_STANDARD, SUITE_DEEP, SUITE_HUGE } suite;
extern const char *const suite_names[];

typedef struct plan_spec {
    suite suite;
    uint64_t seed;
    int64_t round;     /* the deep suite goes on from one to the next */
    int shard, shards; /* counted from 1 */
    const char *rule;  /* only the cases of the rule with this name, unless it is NULL */
    double budget;     /* in seconds, or 0 */
    bool is_budgeted;  /* the most telling cases come first, and otherwise the smallest */

    /* What a plug-in said of itself; any may be NULL. */
    const json_t *tiles;
    const json_t *variants;

    /* Puts a question to a worker, and takes it. The reply lasts until the next, and is NULL if
     * there is none. Without this, preconditions are not looked for. */
    const json_t *(*ask)(void *worker, json_t *question);
    void *worker;
    bool asks_plugin; /* or only the operation's `where` */
} plan_spec;

typedef struct planned_case {
    char *id;
    double cost;
    double urgency;  /* the cost of all that its rule wants run before it, over the rule's share */
    int64_t size;    /* of its main input */
    int64_t longest; /* of its dimensions */
    int64_t seed;
    uint32_t launch;
    uint16_t rule;      /* its row in the table */
    bool is_on_tiles;   /* its longest dimension is one that the operation says is tiled */
    bool is_for_plugin; /* it is there because of what one plug-in says of itself */
    bool is_declined;   /* as far as the survey tells */
} planned_case;

/* An array of planned_case, in the order in which to run them. */
GArray *plan_operation(const plan_spec *spec, const operation *op);

#endif
