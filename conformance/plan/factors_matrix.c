/* The factors for operations over matrices and stacks of them, whose axes have no names. */
#include "conformance/plan/factors.h"

static void next_matrix(planner *plan, case_draft draft, const factor *self, int64_t rows,
                        int64_t columns, int axis) {
    draft.batch_rank = 2;
    draft.sizes[0] = rows;
    draft.sizes[1] = columns;
    draft.line = columns > rows;
    draft.axis = axis;
    factor_next(plan, &draft, self);
}

/* `length` lies on axis `along`. */
static void next_oblong(planner *plan, const case_draft *draft, const factor *self, int along,
                        int64_t length, int64_t width, int axis) {
    next_matrix(plan, *draft, self, along ? width : length, along ? length : width, axis);
}

static void next_stack(planner *plan, case_draft draft, const factor *self,
                       const tensor_desc *shape, int axis) {
    if (shape->rank > plan->op->most_batch_rank) return;
    draft.batch_rank = shape->rank;
    draft.axis = axis;
    memcpy(draft.sizes, shape->shape, (size_t)shape->rank * sizeof *draft.sizes);
    factor_next(plan, &draft, self);
}

/* Each extent, working along it and across it. An image has no flat sweep, so its plain call is
 * here. */
void each_matrix_extent(planner *plan, case_draft draft, const factor *self) {
    const operation *op = plan->op;
    const bool has_axis = op->axis_index >= 0, is_flat = path_exists(op, PATH_FLAT);
    const int64_t most_lines = self->arguments[0], most = self->arguments[1];
    for (int64_t length = 0; length <= most; length++) {
        for (int along = 0; along < 2 && (length <= most_lines || !is_flat); along++) {
            case_draft first = draft, second = draft;
            first.goal.pattern = second.goal.pattern = (int)rng_below(&plan->random, 4);
            if (draft.kind) {
                next_oblong(plan, &first, self, along, length, 1, 0);
                continue;
            }
            first.is_strided = rng_chance(&plan->random, 25);
            next_oblong(plan, &first, self, along, length, 2, along);
            second.is_plain = !is_flat;
            second.pick = is_flat ? PICK_UNLIKE : PICK_DEFAULTS;
            const int64_t width = rng_between(&plan->random, 1, is_flat ? 2 : 3);
            if (!is_flat || has_axis)
                next_oblong(plan, &second, self, along, length, width, 1 - along);
        }
    }
}

void each_stack(planner *plan, case_draft draft, const factor *self) {
    const bool takes_pair = plan->op->classic && plan->op->hooks->takes_pair;
    draft.goal.pattern = 0;
    for (int64_t length = 0; length <= self->arguments[0]; length++) {
        if (!path_exists(plan->op,
                         PATH_FLAT)) /* one image's last row lies against the next's first */
            next_stack(plan, draft, self, &(tensor_desc){0, 3, {2, length, 1}}, 0);
        if (plan->op->axis_index < 0 && !takes_pair && length <= self->arguments[0] / 4)
            next_stack(plan, draft, self, &(tensor_desc){0, 3, {length, 2, 2}}, 0);
    }
}

/* So that seams on both axes meet. */
void each_small_image(planner *plan, case_draft draft, const factor *self) {
    for (int64_t rows = 3; rows <= self->arguments[0] / 2; rows++) {
        for (int64_t columns = 3; columns <= self->arguments[0]; columns++)
            next_matrix(plan, draft, self, rows, columns, 0);
    }
}

/* An operation without an axis may gather rows into tiles, and with as many rows as a tile has
 * elements, some row ends where a tile does. Pattern 1 gives a pair equal tensors. */
static void next_square(planner *plan, case_draft draft, const factor *self) {
    if (plan->op->axis_index >= 0 || plan->op->works_on_rows) {
        next_matrix(plan, draft, self, 2049, 2051, 0);
        return;
    }
    draft.goal.pattern = 1;
    draft.is_plain = true;
    draft.pick = PICK_DEFAULTS;
    draft_pin(&draft, plan->op, SET_LAYOUT, LAYOUT_PADDED);
    next_matrix(plan, draft, self, LONGEST_TILE + 1, LONGEST_TILE + 3, 0);
}

/* More blocks than a grid has in its second and third directions, at up to 32 lines a block. */
void past_grid(planner *plan, case_draft draft, const factor *self) {
    static const tensor_desc batched[] = {{0, 3, {GRID_LIMIT + 2, 2, 2}},
                                          {0, 4, {GRID_LIMIT + 2, 1, 2, 2}},
                                          {0, 4, {2, GRID_LIMIT + 2, 1, 2}}};
    const int64_t few = (1 << 21) + 1, many = 32 * (GRID_LIMIT + 1) + 3;
    next_square(plan, draft, self);
    for (int axis = 0; axis < 2; axis++) {
        next_oblong(plan, &draft, self, axis, few, 2, axis);
        next_oblong(plan, &draft, self, axis, 2, many, axis);
        next_oblong(plan, &draft, self, axis, 1, many / 8, axis);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(batched); i++)
        next_stack(plan, draft, self, &batched[i], i == 0 ? 1 : 3);
}

/* Past any tile along one axis, and on or past a block of lines along the other. */
void bulky(planner *plan, case_draft draft, const factor *self) {
    static const int64_t widths[] = {9, 16, 33, 37, 50, 64, 65, 129};
    for (int along = 0; along < 2; along++) {
        for (int axis = 0; axis <= (plan->op->axis_index >= 0); axis++) {
            planner_new_group(plan);
            for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
                next_oblong(plan, &draft, self, along, draw_just_past(plan, LONGEST_TILE),
                            widths[i], axis);
        }
    }
    next_matrix(plan, draft, self, 1024, draw_just_past(plan, LONGEST_TILE), 1);
    next_matrix(plan, draft, self, draw_just_past(plan, LONGEST_TILE), 512, 0);
    next_matrix(plan, draft, self, 1024, 1024, (int)rng_below(&plan->random, 2));
}

/* A kernel for rows or for columns is compiled, and can go wrong, for each type and operator. */
void long_lines(planner *plan, case_draft draft, const factor *self) {
    for (int axis = 0; axis < 2; axis++) {
        const int64_t width =
            axis ? rng_between(&plan->random, 3, 5) : rng_between(&plan->random, 16, 20);
        next_oblong(plan, &draft, self, axis, draw_just_past(plan, LONGEST_TILE), width, axis);
    }
}

void two_long_lines(planner *plan, case_draft draft, const factor *self) {
    const int axis = rng_chance(&plan->random, 33);
    draft.goal.pattern = DRAWN;
    next_oblong(plan, &draft, self, axis, draw_just_past(plan, self->arguments[0]), 2, axis);
}
