/* One operation's plan: apply the rules, meet the preconditions, bound the cost, deal the shards.
 */
#include "conformance/huge/huge.h"
#include "conformance/plan/rules.h"
#include "conformance/serve.h"

const char *const suite_names[] = {"quick", "standard", "deep", "huge", NULL};

/* Rules do not share seeds, so no two of them plan the same id. */
enum { SEEDS_PER_RULE = 200000, FIRST_SEEDS = 50000 };

static void planned_case_clear(planned_case *each) { g_free(each->id); }

static void apply_rule(planner *plan, int row, uint64_t seed) {
    const coverage_rule *rule = &coverage_rules[row];
    const uint64_t first_seeds = plan->spec->suite == SUITE_DEEP ? UINT64_C(1) << 40 : FIRST_SEEDS;
    plan->rule = row;
    plan->random = (rng){text_digest(text_digest(seed, rule->name), rule->covers), 0};
    plan->next_seed += SEEDS_PER_RULE - plan->next_seed % SEEDS_PER_RULE;
    plan->next_seed += (int64_t)(rng_bits(&plan->random) % first_seeds);
    config_sampler_init(&plan->all, plan->configs, NULL, true);
    config_sampler_init(&plan->common, plan->configs, NULL, false);
    for (int path = 0; path < PATH_COUNT; path++) {
        const char *accepted = plan->accepted[path].configs;
        config_sampler_init(&plan->stand_ins[path], plan->configs, accepted ? accepted : "", true);
    }
    rule_expand(plan, rule);
    config_sampler_clear(&plan->all);
    config_sampler_clear(&plan->common);
    for (int path = 0; path < PATH_COUNT; path++) config_sampler_clear(&plan->stand_ins[path]);
}

static void plan_by_rules(planner *plan) {
    const plan_spec *spec = plan->spec;
    g_autoptr(json_t) survey = NULL;
    if (spec->ask && spec->asks_plugin)
        survey =
            json_incref(json_object_get(spec->ask(spec->worker, ask_survey(plan->op)), "survey"));
    for (int path = 0; path < PATH_COUNT; path++)
        plan->accepted[path] = survey_read(survey, plan->op, path);
    const uint64_t seed = text_digest(random_at(spec->seed, spec->round), plan->op->name);
    for (int row = 0; coverage_rules[row].name; row++) {
        if (rule_applies(&coverage_rules[row], spec->suite, plan->op)) apply_rule(plan, row, seed);
    }
    if (spec->ask && plan->op->has_where) {
        plan_bound_cost(plan, 2);
        plan_fit_where(plan);
    }
    plan_bound_cost(plan, 1);
    if (survey) plan_fit_plugin(plan);
}

static void plan_huge(planner *plan) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(test_case));
    huge_plan(plan->op, all);
    for (guint i = 0; i < all->len; i++) {
        const planned_case added = planned_case_of(&g_array_index(all, test_case, i), 0);
        g_array_append_val(plan->cases, added);
    }
}

static int compare_reals(double a, double b) { return (a > b) - (a < b); }

static int compare_costs_falling(const void *left, const void *right) {
    return compare_reals(((const planned_case *)right)->cost, ((const planned_case *)left)->cost);
}

static int compare_urgencies(const void *left, const void *right) {
    return compare_reals(((const planned_case *)left)->urgency,
                         ((const planned_case *)right)->urgency);
}

typedef struct dealer {
    const planner *plan;
    double *costs; /* of each shard so far */
} dealer;

/* The shard that has least gets the work; large cases come first, so the small even them out. What
 * only some plug-ins get goes by its seed, so that it moves no other case to another shard. */
static bool is_ours(planned_case *each, void *context) {
    const dealer *deal = context;
    const plan_spec *spec = deal->plan->spec;
    if (each->is_for_plugin) return each->seed % spec->shards + 1 == spec->shard;
    const int start = operation_index(deal->plan->op) * 3;
    int lightest = start % spec->shards;
    for (int step = 1; step < spec->shards; step++) {
        const int shard = (start + step) % spec->shards;
        if (deal->costs[shard] < deal->costs[lightest]) lightest = shard;
    }
    deal->costs[lightest] += each->cost;
    return lightest + 1 == spec->shard;
}

static bool is_of_rule(planned_case *each, void *name) {
    return strcmp(coverage_rules[each->rule].name, name) == 0;
}

/* Sizes that agree in their first five bits. */
static int64_t size_band(int64_t size) {
    const int dropped = MAX((int)g_bit_storage(size) - 5, 0);
    return size >> dropped << dropped;
}

/* By size, but within a band by launch variant: a runtime may restart its threads at each change.
 */
static int compare_sizes(const void *left, const void *right, void *variant_count) {
    const planned_case *a = left, *b = right;
    const uint32_t count = GPOINTER_TO_UINT(variant_count);
    const int by_launch = compare_reals(a->launch % count, b->launch % count);
    return size_band(a->size) == size_band(b->size) && by_launch
               ? by_launch
               : compare_reals((double)a->size, (double)b->size);
}

GArray *plan_operation(const plan_spec *spec, const operation *op) {
    planner plan = {.spec = spec,
                    .op = op,
                    .configs = configs_of(op),
                    .next_seed = -SEEDS_PER_RULE,
                    .cases = g_array_new(false, false, sizeof(planned_case))};
    g_array_set_clear_func(plan.cases, (GDestroyNotify)planned_case_clear);
    (spec->suite == SUITE_HUGE ? plan_huge : plan_by_rules)(&plan);
    if (spec->rule) plan_filter(plan.cases, is_of_rule, (void *)spec->rule);
    if (spec->shards > 1) {
        g_autofree double *costs = g_new0(double, spec->shards);
        g_array_sort(plan.cases, compare_costs_falling); /* GLib's sorts are stable */
        plan_filter(plan.cases, is_ours, &(dealer){&plan, costs});
    }
    const guint variants = MAX((guint)json_array_size(spec->variants), 1);
    if (spec->is_budgeted) {
        g_array_sort(plan.cases, compare_urgencies);
    } else {
        g_array_sort_with_data(plan.cases, compare_sizes, GUINT_TO_POINTER(variants));
    }
    return plan.cases;
}
