/* Fills slots with cases: picks conventions, adds stand-ins, and deals the shards. */
#include "conformance/huge/huge.h"
#include "conformance/plan/planner.h"

const char *const suite_names[] = {"quick", "standard", "deep", "huge", NULL};

enum { COST_OF_A_CALL = 2000 };

static const config *config_at(const planner *plan, guint index) {
    return &g_array_index(plan->configs, config, index);
}

static guint deal(const planner *plan, config_sampler *from, pick how, uint64_t kind, rng *random) {
    if (how == PICK_IN_TURN) return config_sampler_deal_in_turn(from, random);
    if (how == PICK_UNLIKE) return config_sampler_deal_unlike(from, kind, random);
    return config_sampler_deal_first(from, TYPE_BIT(plan->knows->default_type));
}

void planner_new_group(planner *plan) {
    config_sampler_forget(&plan->common);
    for (int which = 0; which < PATH_COUNT; which++) config_sampler_forget(&plan->stand_ins[which]);
}

guint for_each_kind(planner *into, unsigned facets, void (*add)(planner *into, uint64_t kind)) {
    g_autoptr(GArray) kinds = g_array_new(false, false, sizeof(uint64_t));
    for (guint card = 0; card < into->common.cards->len; card++) {
        const config *each = config_at(into, g_array_index(into->common.cards, guint, card));
        uint64_t kind = 0;
        for (int which = 0; which < FACET_COUNT; which++) {
            if (facets >> which & 1) kind |= each->facets[which];
        }
        guint known = 0;
        while (known < kinds->len && g_array_index(kinds, uint64_t, known) != kind) known++;
        if (known == kinds->len) g_array_append_val(kinds, kind);
    }
    planner_new_group(into);
    for (guint i = 0; i < kinds->len; i++) add(into, g_array_index(kinds, uint64_t, i));
    return kinds->len;
}

void for_each_switch(planner *into, void (*add)(planner *into, uint64_t kind)) {
    const config *usual = config_at(into, 0);
    uint64_t left = 0;
    for (guint i = 0; i < into->configs->len; i++) left |= config_at(into, i)->switches;
    for (left &= ~usual->switches; left; left &= left - 1) {
        add(into, (left & -left) | usual->facets[FACET_LEADING]);
    }
}

/* The shard that has least gets the work. Large cases come first, so the small even them out. */
static bool is_ours(planner *plan, int64_t elements) {
    const int shards = plan->spec->shards, start = operation_index(plan->op) * 3;
    int lightest = start % shards;
    for (int step = 1; step < shards; step++) {
        const int shard = (start + step) % shards;
        if (plan->shard_costs[shard] < plan->shard_costs[lightest]) lightest = shard;
    }
    plan->shard_costs[lightest] += (double)(elements + COST_OF_A_CALL);
    return lightest + 1 == plan->spec->shard;
}

static bool will_be_declined(const acceptance *known, guint index, const test_case *planned) {
    const bool has_offsets =
        case_has_any(planned, setting_is_offset) || planned->settings[SET_GUARD] == GUARD_PAGE;
    return known->configs[index] != '1' ||
           (!known->strides && case_has_any(planned, setting_is_layout)) ||
           (!known->offsets && has_offsets);
}

void planner_add(planner *into, const case_draft *place, pick how) {
    static const acceptance anything = {NULL, true, true};
    const int64_t seed = into->next_seed++;
    const guint index = deal(into, how == PICK_IN_TURN ? &into->all : &into->common, how,
                             place->kind, &into->random);
    test_case planned, stand_in;
    if (!complete_case(place, config_at(into, index), &anything, seed, &planned)) return;
    const bool keeps = is_ours(into, case_size(&planned));
    if (keeps) g_array_append_val(into->cases, planned);

    const kernel_path which = draft_path(place, into->op);
    const acceptance *known = &into->accepted[which];
    config_sampler *choices = &into->stand_ins[which];
    if (choices->cards->len == 0 || !will_be_declined(known, index, &planned)) return;
    rng random = {(uint64_t)seed, 0};
    const guint other =
        known->configs[index] == '1'
            ? index
            : deal(into, choices, how == PICK_PLAIN ? PICK_UNLIKE : how, place->kind, &random);
    if (keeps && complete_case(place, config_at(into, other), known, seed, &stand_in) &&
        !will_be_declined(known, other, &stand_in)) {
        g_autofree char *first = case_id(&planned), *second = case_id(&stand_in);
        if (strcmp(first, second) != 0) g_array_append_val(into->cases, stand_in);
    }
}

static void plan_drawn(planner *plan) {
    plan->all = config_sampler_of(plan->configs, NULL, true);
    plan->common = config_sampler_of(plan->configs, NULL, false);
    for (int which = 0; which < PATH_COUNT; which++) {
        plan->accepted[which] = survey_read(plan->spec->survey, plan->op, which);
        const char *accepted = plan->accepted[which].configs;
        plan->stand_ins[which] = config_sampler_of(plan->configs, accepted ? accepted : "", true);
    }
    plan_slots(plan);
    g_array_unref(plan->all.cards);
    g_array_unref(plan->common.cards);
    for (int which = 0; which < PATH_COUNT; which++) g_array_unref(plan->stand_ins[which].cards);
}

static void plan_huge(planner *plan) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(test_case));
    huge_plan(plan->op, all);
    for (guint i = 0; i < all->len; i++) {
        const test_case *each = &g_array_index(all, test_case, i);
        if (is_ours(plan, case_size(each))) g_array_append_val(plan->cases, *each);
    }
}

/* Sizes that agree in their first five bits. */
static int64_t size_band(int64_t size) {
    const int dropped = MAX((int)g_bit_storage(size) - 5, 0);
    return size >> dropped << dropped;
}

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

/* By size, but within a band by launch variant: a runtime may restart its threads at each change.
 */
static int compare_cases(const void *left, const void *right, void *variants) {
    const test_case *a = left, *b = right;
    const int64_t count = MAX((int64_t)json_array_size(variants), 1);
    const int64_t a_size = desc_count(request_main(&a->request));
    const int64_t b_size = desc_count(request_main(&b->request));
    const int by_launch =
        compare_numbers(a->settings[SET_LAUNCH] % count, b->settings[SET_LAUNCH] % count);
    return size_band(a_size) == size_band(b_size) && by_launch ? by_launch
                                                               : compare_numbers(a_size, b_size);
}

GArray *plan_operation(const plan_spec *spec, const operation *op) {
    g_autofree double *shard_costs = g_new0(double, spec->shards);
    const uint64_t seed = text_digest(random_at(spec->seed, spec->round), op->name);
    const uint64_t first_seeds = spec->suite == SUITE_DEEP ? UINT64_C(1) << 40 : 900000;
    planner state = {
        .spec = spec,
        .op = op,
        .knows = op,
        .configs = configs_of(op),
        .random = {seed, 0},
        .next_seed = (int64_t)(1 + seed % first_seeds),
        .shard_costs = shard_costs,
        .cases = g_array_new(false, false, sizeof(test_case)),
    };
    (spec->suite == SUITE_HUGE ? plan_huge : plan_drawn)(&state);
    g_array_sort_with_data(state.cases, compare_cases, (void *)spec->variants); /* stable */
    return state.cases;
}
