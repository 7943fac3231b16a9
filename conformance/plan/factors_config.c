/* The factors that pick configs, and that say how often. */
#include "conformance/plan/factors.h"

enum { DECLARED_SWEEPS = 2 };

void factor_next(planner *plan, const case_draft *draft, const factor *self) {
    if (self[1].expand) {
        self[1].expand(plan, *draft, &self[1]);
    } else {
        planner_add(plan, draft);
    }
}

bool rule_applies(const coverage_rule *rule, suite chosen, const operation *op) {
    return rule->suites >> chosen & 1 && (rule->applies == NULL || rule->applies(op));
}

void rule_expand(planner *plan, const coverage_rule *rule) {
    case_draft draft = {.batch_rank = plan->op->least_batch_rank,
                        .line = DRAWN,
                        .goal = {.aim = rule->aim, .pattern = DRAWN},
                        .input = plan->op->main_input,
                        .shifted = DRAWN};
    for (int each = 0; each < DIMENSION_COUNT; each++) draft.sizes[each] = DRAWN;
    rule->factors[0].expand(plan, draft, rule->factors);
}

static const config *common_config(const planner *plan, guint position) {
    return &g_array_index(plan->configs, config,
                          g_array_index(plan->common.choices, guint, position));
}

void each_kind(planner *plan, case_draft draft, const factor *self) {
    g_autoptr(GArray) kinds = g_array_new(false, false, sizeof(level_set));
    for (guint i = 0; i < plan->common.choices->len; i++) {
        level_set kind = 0;
        for (int which = 0; which < FACET_COUNT; which++) {
            if (self->arguments[0] >> which & 1) kind |= common_config(plan, i)->facets[which];
        }
        guint known = 0;
        while (known < kinds->len && g_array_index(kinds, level_set, known) != kind) known++;
        if (known == kinds->len) g_array_append_val(kinds, kind);
    }
    planner_new_group(plan);
    for (guint i = 0; i < kinds->len; i++) {
        draft.kind = g_array_index(kinds, level_set, i);
        factor_next(plan, &draft, self);
    }
}

void each_switch(planner *plan, case_draft draft, const factor *self) {
    const config *usual = &g_array_index(plan->configs, config, 0);
    level_set left = 0;
    for (guint i = 0; i < plan->configs->len; i++)
        left |= g_array_index(plan->configs, config, i).switches;
    for (left &= ~usual->switches; left; left &= left - 1) {
        draft.kind = (left & -left) | usual->facets[FACET_LEADING];
        factor_next(plan, &draft, self);
    }
}

void each_other_type(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    for (seam_type type = 0; type < SEAM_TYPE_COUNT; type++) {
        if (!(operation_input(op, op->main_input)->types & TYPE_BIT(type)) ||
            type == op->default_type)
            continue;
        draft.kind = config_type_level(op, type);
        factor_next(plan, &draft, self);
    }
}

void each_config(planner *plan, case_draft draft, const factor *self) {
    const int64_t least = self->arguments[0], part = self->arguments[1];
    draft.pick = PICK_IN_TURN;
    for (int i = 0; i < MAX(least, part ? plan->configs->len / part : 0); i++) {
        draft.goal.pattern = i;
        factor_next(plan, &draft, self);
    }
}

void defaults(planner *plan, case_draft draft, const factor *self) {
    draft.pick = PICK_DEFAULTS;
    factor_next(plan, &draft, self);
}

void plain(planner *plan, case_draft draft, const factor *self) {
    draft.is_plain = true;
    defaults(plan, draft, self);
}

static void repeat(planner *plan, const case_draft *draft, const factor *self, int64_t count) {
    planner_new_group(plan);
    for (int64_t i = 0; i < count; i++) factor_next(plan, draft, self);
}

void times(planner *plan, case_draft draft, const factor *self) {
    repeat(plan, &draft, self, self->arguments[0]);
}

void times_by_cost(planner *plan, case_draft draft, const factor *self) {
    repeat(plan, &draft, self, self->arguments[0] / expense_of(plan->op));
}

static int sweeps_of(const operation *op) {
    return op->hooks ? op->hooks->sweeps : DECLARED_SWEEPS;
}

void each_pattern(planner *plan, case_draft draft, const factor *self) {
    planner_new_group(plan);
    for (int i = 0; i < MIN(self->arguments[0], 2 * sweeps_of(plan->op) + 1); i++) {
        draft.goal.pattern = i;
        factor_next(plan, &draft, self);
    }
}

void each_visit(planner *plan, case_draft draft, const factor *self) {
    case_draft first = draft;
    first.pick = PICK_DEFAULTS;
    first.is_plain = true;
    first.goal.pattern = (int)rng_below(&plan->random, 2);
    factor_next(plan, &first, self);
    const int visits = (int)MIN(sweeps_of(plan->op), self->arguments[0]);
    for (int visit = 0; visit < visits; visit++) {
        draft.goal.pattern = visits == 1 ? (int)(draft.sizes[draft.line] % 3) : visit;
        draft.is_strided = visit == 1;
        factor_next(plan, &draft, self);
    }
}

void pattern(planner *plan, case_draft draft, const factor *self) {
    draft.goal.pattern = (int)self->arguments[0];
    factor_next(plan, &draft, self);
}

void strided(planner *plan, case_draft draft, const factor *self) {
    draft.is_strided = rng_chance(&plan->random, (int)self->arguments[0]);
    factor_next(plan, &draft, self);
}
