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

/* A block of rows then lies across each boundary of the line, as a diagonal does. */
void beside_short_tiles(planner *plan, case_draft draft, const factor *self) {
    if (!is_tiled(plan->op, draft.line)) return;
    for (int each = FIRST_EXTENT_DIMENSION; each < FIRST_PARAM_DIMENSION; each++) {
        if (each == draft.line) continue;
        draft.sizes[each] =
            is_tiled(plan->op, each) ? rng_between(&plan->random, 2, self->arguments[0]) : 1;
    }
    factor_next(plan, &draft, self);
}

static bool ends_an_input(const operation *op, int dimension) {
    for (int i = 0; i < op->signature.input_count; i++) {
        const tensor_pattern *input = operation_input(op, i);
        if (input->axis_count &&
            expression_as_dimension(input->axes[input->axis_count - 1]) == dimension)
            return true;
    }
    return false;
}

/* The last two axes, or the named extents that a tile or a vector may lie along. */
static int list_aligned(const operation *op, case_draft *draft, rng *random, int *aligned) {
    int count = 0;
    const bool has_axis = op->axis_index >= 0;
    const int rank = has_axis ? 2 + rng_chance(random, 30)
                              : op->signature.extent_count < 2 || rng_chance(random, 30);
    draft->batch_rank = CLAMP(rank, op->least_batch_rank, op->most_batch_rank);
    for (int axis = draft->batch_rank - 1;
         axis >= 0 && (has_axis || op->signature.extent_count < 2) && count < 2; axis--)
        aligned[count++] = axis;
    if (has_axis) draft->axis = aligned[rng_below(random, count)];
    for (int i = 0; i < op->signature.extent_count; i++) {
        const int each = FIRST_EXTENT_DIMENSION + i;
        if (is_tiled(op, each) || ends_an_input(op, each)) aligned[count++] = each;
    }
    return count;
}

/* A fast path is often taken only when every extent suits its tile. */
void all_aligned(planner *plan, case_draft draft, const factor *self) {
    rng *random = &plan->random;
    int aligned[DIMENSION_COUNT];
    const int count = list_aligned(plan->op, &draft, random, aligned);
    const int64_t most = (int64_t)MIN(pow((double)self->arguments[0], 1.0 / MAX(count, 1)), 1024);
    if (count == 0 || most < 4) return;
    const int64_t step = INT64_C(1) << g_bit_storage(rng_spread(random, 4, most)) >> 1;
    for (int i = 0; i < count; i++)
        draft.sizes[aligned[i]] = step * rng_between(random, 1, MIN(most / step, 4));
    draft.line = aligned[rng_below(random, count)];
    factor_next(plan, &draft, self);
}
