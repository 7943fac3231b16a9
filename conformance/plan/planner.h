/* The planner's state, and the steps from the rules to a plan. */
#ifndef SEAM_CONFORMANCE_PLAN_PLANNER_H
#define SEAM_CONFORMANCE_PLAN_PLANNER_H

#include "conformance/plan/config_sampler.h"
#include "conformance/plan/draft.h"
#include "conformance/plan/plan.h"

typedef struct planner {
    const plan_spec *spec;
    const operation *op;
    const GArray *configs;
    acceptance accepted[PATH_COUNT];
    GArray *cases; /* of planned_case */

    /* These start afresh for each rule, so that changing one rule moves no other's cases. */
    int rule;
    rng random; /* never used for a stand-in, which only some plug-ins get */
    int64_t next_seed;
    config_sampler all, common, stand_ins[PATH_COUNT];
} planner;

/* Adds the draft's case, and beside one that will be declined, a stand-in that will not. */
void planner_add(planner *plan, const case_draft *given);

/* Starts a group of drafts that should between them cover every type and word. */
void planner_new_group(planner *plan);

planned_case planned_case_of(const test_case *test, int rule);

/* Moves cases to the sizes that `where` allows, or adds those at sizes that the plug-in takes. */
void plan_fit_where(planner *plan);
void plan_fit_plugin(planner *plan);

/* Sets each case's urgency. Of an operation that is not classic, it then drops what is past each
 * rule's share of the suite's cost, taking `leeway` times that. */
void plan_bound_cost(planner *plan, double leeway);

/* Keeps the cases for which `keeps` is true, in their order. */
void plan_filter(GArray *cases, bool (*keeps)(planned_case *each, void *context), void *context);

#endif
