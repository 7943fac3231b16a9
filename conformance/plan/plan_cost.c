/* What a suite may cost. Each rule has a share, and spends it on its most telling cases. */
#include "conformance/plan/rules.h"

/* For an operation that is not classic, in the units of case_cost: of all cases, and of any one. */
static const double suite_costs[] = {
    [SUITE_QUICK] = 7e7, [SUITE_STANDARD] = 1.7e9, [SUITE_DEEP] = 2e8};
static const double case_costs[] = {
    [SUITE_QUICK] = 0x1p22, [SUITE_STANDARD] = 0x1p26, [SUITE_DEEP] = 0x1p25};

/* A dearer case waits for its turn, so that it cannot use up a short budget. */
#define COST_OF_A_GLANCE 0x1p20

enum { INTEREST_OF_TILES = 16 };

/* Tiles are mostly multiples of a power of two, and bugs lie on them and just past them. */
static double interest_of(int64_t length) {
    const int zeros = MAX(__builtin_ctzll(MAX(length, 1)), __builtin_ctzll(MAX(length - 1, 1)) + 1);
    return 1 << MIN(zeros, 8);
}

/* The least goes first. Chance keeps any cut spread over all lengths. */
static double rank_within_rule(const planned_case *each) {
    if (coverage_rules[each->rule].keeps_order) return (double)each->seed;
    const double chance = 0.02 + random_unit(random_at((uint64_t)each->seed, 0));
    return sqrt(each->cost) * chance / interest_of(each->longest) /
           (each->is_on_tiles ? INTEREST_OF_TILES : 1);
}

static int compare_ranks(const void *left, const void *right) {
    const planned_case *a = left, *b = right;
    return (a->urgency > b->urgency) - (a->urgency < b->urgency);
}

static bool is_affordable(planned_case *each, void *limit) {
    return each->urgency <= *(const double *)limit;
}

void plan_bound_cost(planner *plan, double leeway) {
    const suite chosen = plan->spec->suite;
    const bool is_bounded = !plan->op->classic;
    if (!is_bounded && !plan->spec->is_budgeted) return;
    planned_case *all = (planned_case *)plan->cases->data;
    for (guint i = 0; i < plan->cases->len; i++) all[i].urgency = rank_within_rule(&all[i]);
    g_array_sort(plan->cases, compare_ranks);

    /* What a plug-in adds is counted apart, so that it displaces nothing. */
    double spent[MOST_RULES][2] = {{0}}, shares = 0;
    for (int row = 0; coverage_rules[row].name; row++) {
        if (rule_applies(&coverage_rules[row], chosen, plan->op))
            shares += coverage_rules[row].share;
    }
    for (planned_case *each = all; each < all + plan->cases->len; each++) {
        const coverage_rule *rule = &coverage_rules[each->rule];
        double *before = &spent[each->rule][each->is_for_plugin];
        if (is_bounded && each->cost > case_costs[chosen]) {
            each->urgency = INFINITY;
        } else if (rule->keeps_order) {
            each->urgency = each->cost > COST_OF_A_GLANCE ? 4 * each->cost : 0;
        } else {
            each->urgency = (*before + each->cost / 2) * shares / rule->share;
            *before += each->cost;
        }
    }
    if (is_bounded)
        plan_filter(plan->cases, is_affordable, &(double){suite_costs[chosen] * leeway});
}
