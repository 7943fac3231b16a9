/* Tensors of rank 2 and up. Libraries choose a kernel by the rank, the axis, the order of the
 * strides and the ratio of the extents, and each such kernel has seams of its own. */
#include "conformance/plan/parts.h"

enum { GRID_LIMIT = 65535, PERMUTATIONS = 24 };

static void add_matrix(planner *into, int64_t rows, int64_t columns, int axis, uint64_t kind) {
    const case_draft place = {.kind = kind,
                              .shape = {0, 2, {rows, columns}},
                              .axis = axis,
                              .goal = {.aim = AIM_DEPTH, .round = any_round(into)},
                              .is_strided = kind == 0 && rng_chance(&into->random, 20)};
    planner_add(into, &place, PICK_UNLIKE);
}

/* An operation without an axis may gather rows into tiles, and with as many rows as a tile has
 * elements, some row ends where a tile does. Round 1 gives a pair equal tensors. */
static void add_square(planner *into) {
    if (path_exists(into->op, PATH_COLUMNS) || into->knows->works_on_rows) {
        add_matrix(into, 2049, 2051, 0, 0);
        return;
    }
    case_draft place = {.shape = {0, 2, {LONGEST_TILE + 1, LONGEST_TILE + 3}},
                        .goal = {.aim = AIM_DEPTH, .round = 1},
                        .is_plain = true};
    draft_pin(&place, SET_LAYOUT, LAYOUT_PADDED);
    planner_add(into, &place, PICK_PLAIN);
}

/* More blocks than a grid has in its second and third directions, at up to 32 lines a block. */
static void add_past_grid(planner *into) {
    static const tensor_desc batched[] = {{0, 3, {GRID_LIMIT + 2, 2, 2}},
                                          {0, 4, {GRID_LIMIT + 2, 1, 2, 2}},
                                          {0, 4, {2, GRID_LIMIT + 2, 1, 2}}};
    planner_new_group(into);
    add_square(into);
    for (int axis = 0; axis < 2; axis++) {
        const int64_t few = (1 << 21) + 1, many = 32 * (GRID_LIMIT + 1) + 3;
        add_matrix(into, axis ? 2 : few, axis ? few : 2, axis, 0);
        add_matrix(into, axis ? many : 2, axis ? 2 : many, axis, 0);
        add_matrix(into, axis ? many / 8 : 1, axis ? 1 : many / 8, axis, 0);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(batched); i++) {
        if (batched[i].rank > into->op->inputs[into->op->main_input].most_rank) continue;
        const case_draft place = {
            .shape = batched[i], .axis = i == 0 ? 1 : 3, .goal.aim = AIM_DEPTH};
        planner_add(into, &place, PICK_UNLIKE);
    }
}

/* Past any tile along one axis, and on or past a block of lines along the other. */
static void add_bulky(planner *into) {
    static const int64_t widths[] = {9, 16, 33, 37, 50, 64, 65, 129};
    const bool has_axis = path_exists(into->op, PATH_COLUMNS);
    for (int tall = 0; tall < 2; tall++) {
        for (int axis = 0; axis <= has_axis; axis++) {
            planner_new_group(into);
            for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
                const int64_t length = just_past(into, LONGEST_TILE);
                add_matrix(into, tall ? length : widths[i], tall ? widths[i] : length, axis, 0);
            }
        }
    }
    add_matrix(into, 1024, just_past(into, LONGEST_TILE), 1, 0);
    add_matrix(into, just_past(into, LONGEST_TILE), 512, 0, 0);
    add_matrix(into, 1024, 1024, (int)rng_below(&into->random, 2), 0);
}

/* A kernel for rows or for columns is compiled, and can go wrong, for each type and operator. */
static void add_long_lines(planner *into, uint64_t kind) {
    add_matrix(into, rng_between(&into->random, 3, 5), just_past(into, LONGEST_TILE), 1, kind);
    add_matrix(into, just_past(into, LONGEST_TILE), rng_between(&into->random, 16, 20), 0, kind);
}

static void add_laid_out(planner *into, tensor_desc shape, int axis, layout kind) {
    case_draft place = {.shape = shape,
                        .axis = axis,
                        .goal = {.aim = AIM_DEPTH, .round = any_round(into)},
                        .is_strided = kind != LAYOUT_DENSE};
    draft_pin(&place, SET_LAYOUT, kind);
    planner_add(into, &place, PICK_UNLIKE);
}

/* No extent is 1, since that would hide a wrong stride. */
static void add_layout(planner *into, const reach *how, int rank, int axis, layout kind) {
    const int rounds =
        kind == LAYOUT_PERMUTED && how->is_thorough ? PERMUTATIONS : how->layout_rounds;
    tensor_desc shape = {.rank = rank};
    planner_new_group(into);
    for (int round = 0; round < rounds; round++) {
        for (int each = 0; each < rank; each++)
            shape.shape[each] = rng_between(&into->random, 2, 6);
        add_laid_out(into, shape, axis, kind);
    }
    if (!how->is_thorough) return;
    for (int each = 0; each < rank; each++) shape.shape[each] = 2;
    shape.shape[rng_below(&into->random, rank)] = 3;
    shape.shape[axis] = just_past(into, LONGEST_TILE);
    add_laid_out(into, shape, axis, kind);
}

void add_shapes(planner *into, const reach *how) {
    if (!path_exists(into->op, PATH_ROWS)) return;
    if (how->is_thorough) {
        add_past_grid(into);
        add_bulky(into);
        for_each_kind(into, BY_TYPE | BY_LEADING, add_long_lines);
    }
    for (int rank = 2; rank <= into->op->inputs[into->op->main_input].most_rank; rank++) {
        for (int axis = 0; axis < rank; axis++) {
            for (layout kind = 0; kind < LAYOUT_COUNT; kind++)
                add_layout(into, how, rank, axis, kind);
        }
    }
}
