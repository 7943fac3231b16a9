/* A suite is a table of coverage rules. A rule names factors, and gets a case for every combination
 * of their levels. A vendor's tile is unknown and often no power of two, so no rule assumes one. */
#ifndef SEAM_CONFORMANCE_PLAN_RULES_H
#define SEAM_CONFORMANCE_PLAN_RULES_H

#include "conformance/plan/planner.h"

enum { MOST_RULES = 96, MOST_FACTORS = 8, MOST_FACTOR_ARGUMENTS = 10 };

typedef struct factor factor;

/* For each of its levels, changes the draft and passes it to factor_next. */
typedef void factor_function(planner *plan, case_draft draft, const factor *self);

struct factor {
    factor_function *expand;
    int64_t arguments[MOST_FACTOR_ARGUMENTS];
};

/* Goes on to the next factor, or adds the case after the last. */
void factor_next(planner *plan, const case_draft *draft, const factor *self);

typedef struct coverage_rule {
    const char *name;   /* several rows may share one */
    const char *covers; /* for `seam list rules` */
    unsigned suites;    /* a bit for each */
    int share;          /* of the suite's cost, where that is bounded */
    aim aim;
    bool (*applies)(const operation *op); /* NULL for every operation */
    factor factors[MOST_FACTORS + 1];
    bool keeps_order;    /* and comes before all others under a budget */
    bool follows_plugin; /* its cases hang on what a plug-in says of itself */
} coverage_rule;

/* Ends in a row with no name. */
extern const coverage_rule coverage_rules[];

bool rule_applies(const coverage_rule *rule, suite chosen, const operation *op);
void rule_expand(planner *plan, const coverage_rule *rule);

#endif
