/* The factors that make one dimension long, and say how long. */
#include "conformance/plan/factors.h"

static const int64_t likely_tiles[] = {8,   32,   64,   96,   128,  192,  256,  384,  512,
                                       768, 1024, 1440, 1536, 2048, 3072, 3840, 4096, 8192};

int64_t draw_seam(rng *random, int64_t least, int64_t most) {
    static const int sides[] = {-1, 0, 1, 1};
    const int64_t length = rng_spread(random, least, most);
    int64_t tile = RNG_PICK(random, likely_tiles);
    const int64_t product = tile * (rng_chance(random, 50) ? tile : RNG_PICK(random, likely_tiles));
    if (product <= length) tile = product;
    return tile > length || rng_chance(random, 20) ? length
                                                   : length / tile * tile + RNG_PICK(random, sides);
}

int list_lines(const operation *op, int *lines) {
    int count = 0;
    if (op->signature.has_batch && op->most_batch_rank > 0) lines[count++] = 0;
    for (int i = 0; i < op->signature.extent_count; i++)
        lines[count++] = FIRST_EXTENT_DIMENSION + i;
    for (int i = 0; i < op->param_count && !op->classic; i++) {
        if (op->params[i].is_size) lines[count++] = FIRST_PARAM_DIMENSION + i;
    }
    return count;
}

void each_line(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    int lines[DIMENSION_COUNT];
    const int count = list_lines(op, lines);
    for (int i = 0; i < count; i++) {
        draft.line = lines[i];
        draft.batch_rank = MAX(op->least_batch_rank, MIN(op->most_batch_rank, 1));
        factor_next(plan, &draft, self);
    }
}

/* An operation that takes no rank 1 gets one row or one column. */
static void next_with_length(planner *plan, case_draft draft, const factor *self, int64_t length) {
    if (draft.line < FIRST_EXTENT_DIMENSION && draft.batch_rank > 1)
        draft.line = (int)rng_below(&plan->random, draft.batch_rank);
    draft.sizes[draft.line] = length;
    factor_next(plan, &draft, self);
}

void each_length(planner *plan, case_draft draft, const factor *self) {
    for (int64_t length = self->arguments[0]; length <= self->arguments[1]; length++) {
        planner_new_group(plan);
        next_with_length(plan, draft, self, length);
    }
}

void lengths(planner *plan, case_draft draft, const factor *self) {
    for (int i = 0; i < MOST_FACTOR_ARGUMENTS && self->arguments[i]; i++)
        next_with_length(plan, draft, self, self->arguments[i]);
}

void short_lengths(planner *plan, case_draft draft, const factor *self) {
    planner_new_group(plan);
    next_with_length(plan, draft, self, 1);
    next_with_length(plan, draft, self, rng_between(&plan->random, 2, 70));
    next_with_length(plan, draft, self, rng_between(&plan->random, 2, 300));
}

void just_past(planner *plan, case_draft draft, const factor *self) {
    next_with_length(plan, draft, self,
                     draw_just_past(plan, self->arguments[0]) | self->arguments[1]);
}

void past_third_pass(planner *plan, case_draft draft, const factor *self) {
    const int64_t beyond = draft.goal.pattern % 2 ? rng_below(&plan->random, 9000) : 0;
    next_with_length(plan, draft, self, self->arguments[0] + 1 + beyond);
}

/* Steps so small that, whatever the tile, the last element comes to lie in each of the first 65. */
void ladder(planner *plan, case_draft draft, const factor *self) {
    const bool takes_pair = plan->op->classic && plan->op->hooks->takes_pair;
    planner_new_group(plan);
    for (int64_t length = self->arguments[1]; length > self->arguments[0];) {
        draft.goal.pattern = takes_pair ? 0 : (int)(length % 5);
        next_with_length(plan, draft, self, length);
        length -= length * expense_of(plan->op) / 66;
    }
}

/* Where a narrow counter wraps, and every round tile is full. */
void powers_of_two(planner *plan, case_draft draft, const factor *self) {
    for (int64_t power = self->arguments[1]; power >= self->arguments[0]; power /= 2) {
        for (int side = draft.is_plain ? -1 : 0; side <= draft.is_plain; side++)
            next_with_length(plan, draft, self, power + side);
    }
}

void hinted_tiles(planner *plan, case_draft draft, const factor *self) {
    const int64_t least = self->arguments[0], most = self->arguments[1];
    for (size_t i = 0; i < json_array_size(plan->spec->tiles); i++) {
        const int64_t tile = json_integer_value(json_array_get(plan->spec->tiles, i));
        if (tile < 2 || tile > most) continue;
        const int64_t edges[] = {tile, 2 * tile, 3 * tile, tile * MIN(tile, 33)};
        for (size_t edge = 0; edge < G_N_ELEMENTS(edges); edge++) {
            for (int side = -1; side <= 1 && edges[edge] > least && edges[edge] <= most; side++) {
                draft.goal.pattern = side + 1;
                next_with_length(plan, draft, self, edges[edge] + side);
            }
        }
    }
}

/* The boundary lies at the position, well inside the input. */
void each_position(planner *plan, case_draft draft, const factor *self) {
    const exact_hooks *hooks = plan->op->hooks;
    const bool has_patterns = plan->op->classic && hooks->patterns[0].name && hooks->expense == 1;
    for (draft.at = 0; draft.at <= self->arguments[0]; draft.at++) {
        planner_new_group(plan);
        for (int round = 0; round < (has_patterns ? self->arguments[1] : 1); round++) {
            const int64_t beyond =
                round == 0 ? rng_between(&plan->random, 2, 2 + draft.at / 4) : draft.at + 2;
            draft.goal.pattern = round;
            next_with_length(plan, draft, self, draft.at + beyond);
        }
    }
}

int offsets_input(const operation *op) {
    for (int i = 0; i < op->signature.input_count; i++) {
        const tensor_pattern *input = operation_input(op, i);
        const value_kind kind = input->values.kind;
        if ((kind == VALUES_OFFSETS || kind == VALUES_PARTITION) && input->axis_count > 0) return i;
    }
    return -1;
}

/* Of two offsets, the default fill puts one at each end. */
void one_segment(planner *plan, case_draft draft, const factor *self) {
    draft.input = offsets_input(plan->op);
    const tensor_pattern *offsets = operation_input(plan->op, draft.input);
    const expression *count = offsets->axes[offsets->axis_count - 1];
    const uint64_t dimensions = expression_dimensions(count);
    if (dimensions & DIMENSION_BIT(draft.line)) return;
    const int64_t size = expression_as_dimension(count) >= 0 ? 2 : 1; /* for `P`, or for `S+1` */
    for (int each = 0; each < DIMENSION_COUNT; each++) {
        if (dimensions & DIMENSION_BIT(each)) draft.sizes[each] = size;
    }
    draft_pin(&draft, plan->op, SET_FILL, DECLARED_RANDOM);
    factor_next(plan, &draft, self);
}

void each_tile_end(planner *plan, case_draft draft, const factor *self) {
    draft.goal.pattern = 0;
    for (int64_t tile = self->arguments[0]; tile <= self->arguments[1]; tile++) {
        draft.at = 2 * tile;
        next_with_length(plan, draft, self, 3 * tile + 2);
    }
}

/* Work is often split in two, three or four, and not by a tile's size. */
void each_fraction(planner *plan, case_draft draft, const factor *self) {
    static const int eighths_and_thirds[] = {12, 6, 18, 8, 16, 3, 21};
    for (size_t i = 0; i < G_N_ELEMENTS(eighths_and_thirds); i++) {
        const int64_t side = i == 0 ? 0 : rng_between(&plan->random, -1, 0);
        draft.at = MAX(draft.sizes[draft.line] * eighths_and_thirds[i] / 24 + side, 0);
        if (i == 0 || rng_chance(&plan->random, 25)) factor_next(plan, &draft, self);
    }
}

void each_bin_count(planner *plan, case_draft draft, const factor *self) {
    draft.goal.pattern = 0;
    for (int64_t bins = 1; bins <= self->arguments[0]; bins++) {
        draft.goal.swept = bins;
        next_with_length(plan, draft, self, bins + rng_below(&plan->random, bins));
    }
}

void bin_count_at_seam(planner *plan, case_draft draft, const factor *self) {
    draft.goal.pattern = 0;
    draft.goal.swept = draw_seam(&plan->random, self->arguments[0], self->arguments[1]);
    next_with_length(plan, draft, self, draft.goal.swept + 1);
}

void each_empty_line(planner *plan, case_draft draft, const factor *self) {
    int lines[DIMENSION_COUNT];
    for (int i = list_lines(plan->op, lines) - 1; i >= 0 && lines[i] >= FIRST_EXTENT_DIMENSION;
         i--) {
        case_draft emptied = draft;
        emptied.sizes[emptied.line = lines[i]] = 0;
        factor_next(plan, &emptied, self);
    }
}
