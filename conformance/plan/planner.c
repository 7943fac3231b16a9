/* From drafts to planned cases: picks their configs, and adds stand-ins. */
#include "conformance/plan/planner.h"

#include "conformance/plan/rules.h"
#include "harness/cases/dimension.h"
#include "harness/worker/guard.h"

enum { PATTERN_CYCLE = 60 }; /* every operation's number of patterns divides it */

planned_case planned_case_of(const test_case *test, int rule) {
    planned_case made = {.id = case_id(test),
                         .cost = case_cost(test),
                         .size = desc_count(case_main(test)),
                         .seed = test->settings[SET_SEED],
                         .launch = (uint32_t)test->settings[SET_LAUNCH],
                         .rule = (uint16_t)rule};
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (dimension_get(test, each) <= made.longest) continue;
        made.longest = dimension_get(test, each);
        made.is_on_tiles = test->request.op->signature.tiled >> each & 1;
    }
    return made;
}

void plan_filter(GArray *cases, bool (*keeps)(planned_case *each, void *context), void *context) {
    planned_case *all = (planned_case *)cases->data;
    guint kept = 0;
    for (guint i = 0; i < cases->len; i++) {
        if (!keeps(&all[i], context)) continue;
        const planned_case dropped = all[kept];
        all[kept++] = all[i];
        if (kept - 1 != i) all[i] = dropped;
    }
    g_array_set_size(cases, kept);
}

void planner_new_group(planner *plan) {
    config_sampler_forget(&plan->common);
    for (int which = 0; which < PATH_COUNT; which++) config_sampler_forget(&plan->stand_ins[which]);
}

static guint pick_config(const planner *plan, config_sampler *sampler, config_pick how,
                         level_set kind, rng *random) {
    if (how == PICK_IN_TURN) return config_sampler_in_turn(sampler, random);
    if (how == PICK_UNLIKE) return config_sampler_unlike(sampler, kind, random);
    return config_sampler_first(sampler,
                                kind ? kind : config_type_level(plan->op, plan->op->default_type));
}

static bool will_be_declined(const acceptance *known, guint index, const test_case *planned) {
    if (known->configs == NULL) return false;
    return known->configs[index] != '1' ||
           (!known->strides && case_has_any(planned, setting_is_layout) && !case_is_far(planned)) ||
           (!known->offsets && (case_has_any(planned, setting_is_offset) ||
                                planned->settings[SET_GUARD] == GUARD_PAGE));
}

static void add_stand_in(planner *plan, const case_draft *draft, guint index, kernel_path path,
                         const planned_case *declined) {
    const acceptance *known = &plan->accepted[path];
    config_sampler *choices = &plan->stand_ins[path];
    if (choices->choices->len == 0) return;
    rng random = {(uint64_t)declined->seed, 0};
    if (known->configs[index] != '1') {
        const config_pick how = draft->pick == PICK_DEFAULTS ? PICK_UNLIKE : draft->pick;
        index = pick_config(plan, choices, how, draft->kind, &random);
    }
    test_case made;
    if (!draft_complete(draft, &g_array_index(plan->configs, config, index), known, declined->seed,
                        &made) ||
        will_be_declined(known, index, &made)) {
        return;
    }
    planned_case added = planned_case_of(&made, plan->rule);
    added.is_for_plugin = true;
    g_array_append_val(plan->cases, added);
}

void planner_add(planner *plan, const case_draft *given) {
    static const acceptance anything = {NULL, true, true};
    case_draft draft = *given;
    if (draft.goal.pattern == DRAWN)
        draft.goal.pattern = (int)rng_below(&plan->random, PATTERN_CYCLE);
    const int64_t seed = plan->next_seed++;
    const guint index = pick_config(plan, draft.pick == PICK_IN_TURN ? &plan->all : &plan->common,
                                    draft.pick, draft.kind, &plan->random);
    test_case made;
    if (!draft_complete(&draft, &g_array_index(plan->configs, config, index), &anything, seed,
                        &made))
        return;
    const kernel_path path = path_of(&made.request);
    planned_case added = planned_case_of(&made, plan->rule);
    added.is_for_plugin = coverage_rules[plan->rule].follows_plugin;
    added.is_declined = will_be_declined(&plan->accepted[path], index, &made);
    g_array_append_val(plan->cases, added);
    if (added.is_declined) add_stand_in(plan, &draft, index, path, &added);
}
