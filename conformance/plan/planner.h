/* The planner's state, shared by what lays out the slots and what fills them. */
#ifndef SEAM_CONFORMANCE_PLAN_PLANNER_H
#define SEAM_CONFORMANCE_PLAN_PLANNER_H

#include "conformance/plan/complete_case.h"
#include "conformance/plan/config_sampler.h"
#include "conformance/plan/plan.h"

typedef struct planner {
    const plan_spec *spec;
    const operation *op;
    const operation *knows;
    const GArray *configs;
    rng random; /* for slots and their own cases: never used for a stand-in */
    int64_t next_seed;
    config_sampler all, common;
    acceptance accepted[PATH_COUNT];
    config_sampler stand_ins[PATH_COUNT];
    double *shard_costs;
    GArray *cases;
} planner;

/* How a slot gets its convention. */
typedef enum pick {
    PICK_IN_TURN, /* each of them, rare ones too, before any comes again */
    PICK_UNLIKE,  /* the one that adds most to what has been covered */
    PICK_PLAIN
} pick;

void planner_add(planner *into, const case_draft *place, pick how);

/* Starts a group of slots that should between them cover every type and word. */
void planner_new_group(planner *plan);

enum { BY_TYPE = 1 << FACET_TYPE, BY_LEADING = 1 << FACET_LEADING, BY_NAN = 1 << FACET_NAN };

/* Calls `add` with every combination of these facets that the operation has, as a slot's `kind`.
 * Returns their number. */
guint for_each_kind(planner *into, unsigned facets, void (*add)(planner *into, uint64_t kind));

/* The same for each other word that is no default, with the first parameter at its default. */
void for_each_switch(planner *into, void (*add)(planner *into, uint64_t kind));

/* Lays out the slots of the quick, standard and deep suites. */
void plan_slots(planner *into);

#endif
