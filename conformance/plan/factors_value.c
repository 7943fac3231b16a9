/* The factors that fix what a tensor holds, and where it lies. */
#include "conformance/plan/factors.h"

#include "harness/cases/dimension.h"

enum { STRIDE_ORDERS = 24 };

static void next_with_pin(planner *plan, case_draft draft, const factor *self, setting which,
                          int64_t value) {
    draft_pin(&draft, plan->op, which, value);
    draft.needs_pins = true;
    factor_next(plan, &draft, self);
}

void pin(planner *plan, case_draft draft, const factor *self) {
    next_with_pin(plan, draft, self, self->arguments[0], self->arguments[1]);
}

/* Only the main input of a classic operation has values to choose. With a line, only the inputs
 * that lie along it count. */
void each_input(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    const request ranked = {.op = op, .batch_rank = draft.batch_rank};
    for (draft.input = 0; draft.input < op->signature.input_count; draft.input++) {
        const bool is_layout = self[1].expand == each_layout;
        if (op->classic
                ? is_layout || draft.input == op->main_input
                : draft.line == DRAWN ||
                      dimension_axis(&ranked, operation_input(op, draft.input), draft.line) >= 0) {
            factor_next(plan, &draft, self);
        }
    }
}

void each_special_value(planner *plan, case_draft draft, const factor *self) {
    static const mark exact[] = {MARK_NAN, MARK_NNAN, MARK_HIGHEST, MARK_LOWEST,
                                 MARK_INF, MARK_NINF, MARK_ZERO,    MARK_NZERO};
    static const mark declared[] = {MARK_NAN, MARK_SPECIAL, MARK_HIGHEST, MARK_LOWEST,
                                    MARK_INF, MARK_NINF,    MARK_ZERO,    MARK_HIGH};
    const mark *marks = operation_input_is_exact(plan->op, draft.input) ? exact : declared;
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++)
        next_with_pin(plan, draft, self, SET_MARK, marks[i]);
}

/* An odd length puts the last element into the tail of any vector loop. */
static void next_with_spread(planner *plan, case_draft draft, const factor *self, where spread,
                             int64_t tile) {
    const int64_t tiles = spread == WHERE_TAIL ? 2 : 1;
    const int64_t length = draw_just_past(plan, tiles * tile + 64) | 1;
    const int64_t margin = rng_between(&plan->random, 2, 20);
    if (draft.line < FIRST_EXTENT_DIMENSION)
        draft.line = (int)rng_below(&plan->random, draft.batch_rank);
    draft.sizes[draft.line] = length;
    draft_pin(&draft, plan->op, SET_AT, spread == WHERE_HEAD ? length - margin : margin);
    next_with_pin(plan, draft, self, SET_WHERE, spread);
}

void each_spread(planner *plan, case_draft draft, const factor *self) {
    static const where spreads[] = {WHERE_AT, WHERE_HEAD, WHERE_TAIL, WHERE_LAST, WHERE_ALL};
    for (size_t i = 0; i < G_N_ELEMENTS(spreads); i++)
        next_with_spread(plan, draft, self, spreads[i], LONGEST_TILE);
}

void each_masked_end(planner *plan, case_draft draft, const factor *self) {
    draft_pin(&draft, plan->op, SET_MARK, MARK_NINF);
    next_with_spread(plan, draft, self, WHERE_HEAD, self->arguments[0]);
    next_with_spread(plan, draft, self, WHERE_TAIL, self->arguments[0]);
}

void each_mixture(planner *plan, case_draft draft, const factor *self) {
    const mark mixtures[] = {
        MARK_EXTREMES, operation_input_is_exact(plan->op, draft.input) ? MARK_MIXED : MARK_SPECIAL};
    for (size_t i = 0; i < G_N_ELEMENTS(mixtures); i++) {
        case_draft marked = draft;
        draft_pin(&marked, plan->op, SET_MARK, mixtures[i]);
        if (self->arguments[0] == WHERE_ALL) {
            if (i > 0 || rng_chance(&plan->random, 25))
                next_with_pin(plan, marked, self, SET_WHERE, WHERE_ALL);
        } else {
            next_with_spread(plan, marked, self, self->arguments[0], LONGEST_TILE);
        }
    }
}

void anywhere(planner *plan, case_draft draft, const factor *self) {
    const int64_t early =
        rng_below(&plan->random, plan->op->hooks ? 2 << (draft.batch_rank - 1) : 4);
    draft_pin(&draft, plan->op, SET_AT, early);
    next_with_pin(plan, draft, self, SET_WHERE, WHERE_ONCE);
}

void sprinkled_nans(planner *plan, case_draft draft, const factor *self) {
    draft_pin(&draft, plan->op, SET_MARK, MARK_NANS);
    draft_pin(&draft, plan->op, SET_WHERE, WHERE_SPARSE);
    factor_next(plan, &draft, self);
}

void each_fill(planner *plan, case_draft draft, const factor *self) {
    draft_pin(&draft, plan->op, SET_MARK, MARK_NONE);
    for (int chosen = 0; chosen < planned_fill_count(plan->op, draft.input); chosen++) {
        case_draft filled = draft;
        if (operation_input_is_exact(plan->op, draft.input))
            draft_pin(&filled, plan->op, SET_AT, rng_between(&plan->random, 2, LONGEST_TILE));
        next_with_pin(plan, filled, self, SET_FILL, chosen);
    }
}

static void next_regimes(planner *plan, case_draft draft, const factor *self, setting first,
                         setting second, int count) {
    draft_pin(&draft, plan->op, SET_MARK, MARK_NONE);
    for (int pair = 0; pair < count * count; pair++) {
        if (pair / count == pair % count || !rng_chance(&plan->random, (int)self->arguments[0]))
            continue;
        case_draft split = draft;
        const int64_t position = draw_seam(&plan->random, 16, LONGEST_TILE + 128);
        if (draft.line < FIRST_EXTENT_DIMENSION)
            split.line = (int)rng_below(&plan->random, draft.batch_rank);
        split.sizes[split.line] = position + rng_spread(&plan->random, 1, LONGEST_TILE + 128);
        draft_pin(&split, plan->op, SET_SPLIT, position);
        draft_pin(&split, plan->op, first, pair / count);
        next_with_pin(plan, split, self, second, pair % count);
    }
}

void each_regime_pair(planner *plan, case_draft draft, const factor *self) {
    const setting_spec *patterns = &plan->op->settings[SET_THEN_PATTERN];
    next_regimes(plan, draft, self, SET_FILL, SET_THEN, planned_fill_count(plan->op, draft.input));
    if (patterns->name)
        next_regimes(plan, draft, self, SET_PATTERN, SET_THEN_PATTERN, word_count(patterns->words));
}

void each_layout(planner *plan, case_draft draft, const factor *self) {
    for (layout kind = self->arguments[0]; kind <= self->arguments[1]; kind++) {
        case_draft laid = draft;
        laid.is_strided =
            kind != LAYOUT_DENSE && !draft.is_plain && draft.input == plan->op->main_input;
        planner_new_group(plan);
        next_with_pin(plan, laid, self, SET_LAYOUT, kind);
    }
}

/* Seeds in a row give each order of the strides in turn, and each axis. */
void each_stride_order(planner *plan, case_draft draft, const factor *self) {
    const bool is_permuted = draft.pins[draft.pin_count - 1].value == LAYOUT_PERMUTED;
    for (int i = 0; i < (is_permuted ? STRIDE_ORDERS : self->arguments[0]); i++) {
        for (int each = 0; each < FIRST_PARAM_DIMENSION && draft.batch_rank <= 4; each++) {
            if (draft.sizes[each] != DRAWN) draft.sizes[each] = rng_between(&plan->random, 2, 6);
        }
        factor_next(plan, &draft, self);
    }
}

void each_offset(planner *plan, case_draft draft, const factor *self) {
    for (draft.shifted = 0; draft.shifted < SETTING_COUNT; draft.shifted++) {
        if (setting_is_offset(draft.shifted) && plan->op->settings[draft.shifted].name)
            factor_next(plan, &draft, self);
    }
}

/* Every element falls into one bin, so that one count passes what an f32 holds. */
void constant_inputs(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    if (op->classic) {
        draft.kind = config_type_level(op, SEAM_F32);
        draft.goal.swept = 30;
        draft_pin(&draft, op, SET_PATTERN, 0);
        draft_pin(&draft, op, SET_FILL, FILL_ONES);
        draft_pin(&draft, op, SET_MARK, MARK_NONE);
    }
    for (draft.input = 0;
         !op->classic && draft.input < MIN(op->signature.least_input_count, MOST_PINS / 2);
         draft.input++) {
        draft_pin(&draft, op, SET_FILL, DECLARED_ONES);
        draft_pin(&draft, op, SET_MARK, MARK_NONE);
    }
    draft.input = op->main_input;
    factor_next(plan, &draft, self);
}
