/* The factors that make two dimensions long together, as a tile of a matrix has them. */
#include "conformance/plan/factors.h"

/* Tiles of two axes, which need not be the last two. */
void two_axes_at_seams(planner *plan, case_draft draft, const factor *self) {
    rng *random = &plan->random;
    draft.batch_rank = (int)rng_between(random, 2, plan->op->most_batch_rank);
    draw_every_extent(plan, &draft, 1, 3);
    draft.line = (int)rng_below(random, draft.batch_rank);
    const int other =
        (draft.line + (int)rng_between(random, 1, draft.batch_rank - 1)) % draft.batch_rank;
    draft.sizes[draft.line] = draw_named_seam(plan, self->arguments[0]);
    draft.sizes[other] = draw_named_seam(plan, self->arguments[1]);
    draft.axis = rng_chance(random, 70) ? draft.line : other;
    factor_next(plan, &draft, self);
}

static bool is_tiled(const operation *op, int dimension) {
    return op->signature.tiled == 0 || op->signature.tiled >> dimension & 1;
}

/* The others are as small as they can be, but for one that often has a width in common use. */
static void draw_other_lines(planner *plan, case_draft *draft, const int *lines, int count) {
    static const int64_t widths[] = {3, 4, 8, 16, 32, 64};
    rng *random = &plan->random;
    for (int i = 0; i < count; i++) draft->sizes[lines[i]] = 1 + rng_chance(random, 30);
    if (rng_chance(random, 50))
        draft->sizes[lines[rng_below(random, count)]] = RNG_PICK(random, widths);
}

static void for_each_pair(planner *plan, case_draft draft, const factor *self, bool are_alike) {
    rng *random = &plan->random;
    int lines[DIMENSION_COUNT];
    const int count = list_lines(plan->op, lines);
    draft.batch_rank = MAX(plan->op->least_batch_rank, MIN(plan->op->most_batch_rank, 1));
    for (int i = 0; i < count * count; i++) {
        const int first = lines[i / count], second = lines[i % count];
        if (first == second || !is_tiled(plan->op, first) || !is_tiled(plan->op, second)) continue;
        case_draft pair = draft;
        draw_other_lines(plan, &pair, lines, count);
        pair.line = first;
        if (are_alike) {
            const int64_t size = draw_seam(random, self->arguments[0], self->arguments[1]);
            pair.sizes[first] = size;
            pair.sizes[second] = size - (rng_chance(random, 50) ? 0 : rng_below(random, size / 2));
        } else {
            pair.sizes[first] = draw_named_seam(plan, self->arguments[0]);
            pair.sizes[second] = draw_named_seam(plan, self->arguments[1]);
        }
        factor_next(plan, &pair, self);
    }
}

void each_tiled_pair(planner *plan, case_draft draft, const factor *self) {
    for_each_pair(plan, draft, self, false);
}

/* As in a square matrix, or where each query has its key. */
void each_pair_alike(planner *plan, case_draft draft, const factor *self) {
    for_each_pair(plan, draft, self, true);
}
