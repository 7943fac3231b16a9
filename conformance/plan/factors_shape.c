/* The factors that give whole shapes. Libraries choose a kernel by the rank, the axis and the ratio
 * of the extents, and each such kernel has seams of its own. */
#include "conformance/plan/factors.h"

enum { OBLONG = 48 }; /* wide enough for a 2-D tile's short side, and still long */

/* The draft's dimensions, but for those that follow from the others: size parameters, and the
 * named extents of an operation with an axis. */
static int list_extents(const planner *plan, const case_draft *draft, int *extents) {
    int count = 0;
    for (int axis = 0; axis < draft->batch_rank; axis++) extents[count++] = axis;
    for (int i = 0; i < plan->op->signature.extent_count && plan->op->axis_index < 0; i++)
        extents[count++] = FIRST_EXTENT_DIMENSION + i;
    return count;
}

static int draw_rank(planner *plan) {
    const operation *op = plan->op;
    rng *random = &plan->random;
    const int first = op->signature.extent_count > 0 && op->axis_index < 0 ? 0 : 1;
    const int more = rng_chance(random, 55) ? 0
                     : rng_chance(random, 65)
                         ? 1
                         : (int)rng_between(random, 2, MAX(op->most_batch_rank - first, 2));
    return CLAMP(first + more, op->least_batch_rank, op->most_batch_rank);
}

/* Spreads about `elements` over a random rank, with one long dimension or none. */
static void spread_elements(planner *plan, case_draft *draft, int64_t elements) {
    rng *random = &plan->random;
    int extents[DIMENSION_COUNT];
    draft->batch_rank = draw_rank(plan);
    const int count = list_extents(plan, draft, extents);
    if (count == 0) return;
    draft->line = extents[rng_below(random, count)];
    const int64_t square = (int64_t)pow((double)elements + 1, 1.0 / count) + 1;
    const int64_t widths[] = {3, 3, MIN(square, OBLONG), square, square};
    const int64_t widest = RNG_PICK(random, widths);
    for (int i = 0; i < count; i++) {
        if (extents[i] == draft->line) continue;
        const int64_t size = draft->sizes[extents[i]] =
            rng_between(random, MAX(widest / 4, 1), widest);
        /* Named extents keep the length that was drawn, which lies at a seam. */
        if (plan->op->signature.extent_count == 0 || plan->op->axis_index >= 0 || widest > 3)
            elements = (elements + size - 1) / size;
    }
    draft->sizes[draft->line] = elements;
    const bool is_along = draft->line < draft->batch_rank && rng_chance(random, 65);
    draft->axis = is_along ? draft->line : (int)rng_below(random, MAX(draft->batch_rank, 1));
}

void any_shape(planner *plan, case_draft draft, const factor *self) {
    rng *random = &plan->random;
    const int64_t least = self->arguments[0], most = self->arguments[1];
    spread_elements(plan, &draft,
                    rng_chance(random, 50) ? draw_seam(random, MAX(least, 1), most)
                                           : rng_between(random, least, most));
    int extents[DIMENSION_COUNT];
    const int count = list_extents(plan, &draft, extents);
    if (least == 0 && count > 0 && rng_chance(random, 12)) {
        draft.line = extents[rng_below(random, count)];
        draft.sizes[draft.line] = rng_below(random, 2);
    }
    factor_next(plan, &draft, self);
}

void shape_at_seam(planner *plan, case_draft draft, const factor *self) {
    spread_elements(plan, &draft, draw_seam(&plan->random, self->arguments[0], self->arguments[1]));
    if (rng_chance(&plan->random, 33)) draft.goal.aim = AIM_FREE;
    factor_next(plan, &draft, self);
}

void draw_every_extent(planner *plan, case_draft *draft, int64_t least, int64_t most) {
    int extents[DIMENSION_COUNT];
    for (int i = list_extents(plan, draft, extents) - 1; i >= 0; i--)
        draft->sizes[extents[i]] = rng_between(&plan->random, least, most);
}

/* No extent is 1, since that would hide a wrong stride. */
void each_rank_and_axis(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    const bool is_named = op->signature.extent_count > 0 || !op->signature.has_batch;
    const int least = MAX(op->least_batch_rank, is_named ? 0 : (int)self->arguments[0]);
    for (draft.batch_rank = least; draft.batch_rank <= op->most_batch_rank; draft.batch_rank++) {
        const int axes = op->axis_index >= 0 ? draft.batch_rank : 1;
        for (draft.axis = 0; draft.axis < axes; draft.axis++) {
            draw_every_extent(plan, &draft, 2, draft.batch_rank > 4 ? 3 : 6);
            factor_next(plan, &draft, self);
        }
    }
}

void far_extents(planner *plan, case_draft draft, const factor *self) {
    draw_every_extent(plan, &draft, 4, draft.batch_rank > 2 ? 4 : 9);
    factor_next(plan, &draft, self);
}

static void next_with_long_extent(planner *plan, case_draft draft, const factor *self, int extent) {
    int extents[DIMENSION_COUNT];
    draw_every_extent(plan, &draft, 2, 2);
    draft.sizes[extents[rng_below(&plan->random, list_extents(plan, &draft, extents))]] = 3;
    draft.sizes[draft.line = extent] = draw_just_past(plan, self->arguments[0]);
    factor_next(plan, &draft, self);
}

void long_on_axis(planner *plan, case_draft draft, const factor *self) {
    if (plan->op->axis_index >= 0) {
        next_with_long_extent(plan, draft, self, draft.axis);
    } else {
        long_on_each_axis(plan, draft, self);
    }
}

void long_on_each_axis(planner *plan, case_draft draft, const factor *self) {
    int extents[DIMENSION_COUNT];
    for (int i = list_extents(plan, &draft, extents) - 1; i >= 0; i--)
        next_with_long_extent(plan, draft, self, extents[i]);
}

int64_t draw_named_seam(planner *plan, int64_t most) {
    return MAX(draw_seam(&plan->random, MIN(7, most), most), 1);
}

void each_pair_of_lines(planner *plan, case_draft draft, const factor *self) {
    int lines[DIMENSION_COUNT];
    const int count = list_lines(plan->op, lines);
    draft.batch_rank = MAX(plan->op->least_batch_rank, MIN(plan->op->most_batch_rank, 1));
    for (int i = 0; i < count * count; i++) {
        if (i / count == i % count) continue;
        case_draft pair = draft;
        pair.line = lines[i / count];
        pair.sizes[pair.line] = draw_named_seam(plan, self->arguments[0]);
        pair.sizes[lines[i % count]] = draw_named_seam(plan, self->arguments[1]);
        factor_next(plan, &pair, self);
    }
}

void all_lines(planner *plan, case_draft draft, const factor *self) {
    int extents[DIMENSION_COUNT];
    const int count = list_extents(plan, &draft, extents);
    const int64_t most = (int64_t)MIN(pow((double)self->arguments[0], 1.0 / MAX(count, 1)), 4200);
    for (int i = 0; i < count; i++) {
        draft.sizes[extents[i]] = draft.is_plain ? rng_between(&plan->random, most / 2, most) | 1
                                                 : draw_named_seam(plan, most);
    }
    if (count > 0) draft.line = extents[rng_below(&plan->random, count)];
    factor_next(plan, &draft, self);
}
