/* Every length, position and extent up to past the longest tile. */
#include "conformance/plan/parts.h"

static void sweep_flat(planner *into, const reach *how, int64_t length) {
    planner_new_group(into);
    if (length <= how->sweep) {
        case_draft default_type = flat_draft(length, AIM_END, (int)rng_below(&into->random, 2));
        default_type.is_plain = true;
        planner_add(into, &default_type, PICK_PLAIN);
    }
    const int rounds = length <= how->sweep ? MIN(into->knows->sweeps, how->most_sweeps) : 1;
    const int first_round = rounds == 1 ? (int)(length % 3) : 0;
    for (int round = 0; round < rounds; round++) {
        case_draft place = flat_draft(length, AIM_END, first_round + round);
        place.is_strided = round == 1;
        planner_add(into, &place, PICK_UNLIKE);
    }
}

/* The boundary lies at `position`, well inside the input. */
static void sweep_place(planner *into, const reach *how, int64_t position) {
    const int rounds = into->knows->patterns[0].name && into->knows->expense == 1 ? 2 : 1;
    for (int round = 0; round < MIN(rounds, how->most_sweeps) && !into->knows->swept_param;
         round++) {
        const int64_t beyond =
            round == 0 ? rng_between(&into->random, 2, 2 + position / 4) : position + 2;
        case_draft place = flat_draft(position + beyond, AIM_PLACE, round);
        place.at = position;
        planner_add(into, &place, PICK_UNLIKE);
    }
}

/* Two runs, each longer than a tile, meet where the second tile ends. */
static void sweep_long_runs(planner *into, int64_t tile) {
    case_draft place = flat_draft(3 * tile + 2, AIM_PLACE, 0);
    place.at = 2 * tile;
    planner_add(into, &place, PICK_UNLIKE);
}

/* Each type may have a tile of its own. The staple has had its turn. */
static void sweep_types(planner *into, case_draft place) {
    const uint32_t others =
        into->op->inputs[into->op->main_input].types & ~TYPE_BIT(into->knows->default_type);
    for (seam_type type = 0; type < SEAM_TYPE_COUNT; type++) {
        place.kind = TYPE_BIT(type);
        if (others & place.kind) planner_add(into, &place, PICK_UNLIKE);
    }
}

static void sweep_matrices(planner *into, const reach *how, int64_t length) {
    const bool has_axis = path_exists(into->op, PATH_COLUMNS),
               is_flat = path_exists(into->op, PATH_FLAT);
    for (int swept = 0; swept < 2; swept++) {
        const bool counts_lines = into->knows->works_on_rows && swept == 0;
        if (length > (counts_lines || is_flat ? how->batch_sweep : how->sweep)) continue;
        const int round = (int)rng_below(&into->random, 4);
        case_draft along = matrix_draft(flat_draft(length, AIM_END, round), swept, 2, swept);
        along.is_strided = rng_chance(&into->random, 25);
        planner_add(into, &along, PICK_UNLIKE);
        case_draft again = along; /* an image has no flat sweep, so its staple is here */
        again.is_plain = !is_flat;
        again.is_strided = false;
        again.axis = 1 - swept;
        again.shape.shape[1 - swept] = rng_between(&into->random, 1, is_flat ? 2 : 3);
        if (!is_flat || has_axis) planner_add(into, &again, is_flat ? PICK_UNLIKE : PICK_PLAIN);
        if (!is_flat && how->is_thorough)
            sweep_types(into, matrix_draft(flat_draft(length, AIM_END, round), swept, 1, 0));
    }
    if (!is_flat && length <= how->sweep) { /* one image's last row lies against the next's first */
        const case_draft stacked = {.shape = {0, 3, {2, length, 1}}, .goal = {.aim = AIM_END}};
        planner_add(into, &stacked, PICK_UNLIKE);
    }
    if (has_axis || into->knows->takes_pair || length > how->batch_sweep / 4) return;
    const case_draft batches = {.shape = {0, 3, {length, 2, 2}}, .goal = {.aim = AIM_END}};
    planner_add(into, &batches, PICK_UNLIKE);
}

/* Every small image, so that seams on both axes meet. */
static void sweep_grid(planner *into, const reach *how) {
    const int64_t side = how->batch_sweep > 100 ? 70 : how->batch_sweep / 2;
    for (int64_t rows = 3; rows <= side / 2; rows++) {
        for (int64_t columns = 3; columns <= side; columns++) {
            const case_draft place = matrix_draft(flat_draft(rows, AIM_END, 0), 0, columns, 0);
            planner_add(into, &place, PICK_UNLIKE);
        }
    }
}

static void sweep_param(planner *into, const reach *how) {
    for (int64_t value = 1; value <= how->sweep; value++) {
        case_draft place = flat_draft(value + rng_below(&into->random, value), AIM_END, 0);
        place.goal.swept = value;
        planner_add(into, &place, PICK_UNLIKE);
    }
    for (int i = 0; i < how->large / 2; i++) {
        const int64_t value = draw_seam(&into->random, 2048, 100000);
        case_draft place = flat_draft(value + 1, AIM_END, 0);
        place.goal.swept = value;
        planner_add(into, &place, PICK_UNLIKE);
    }
}

void add_sweeps(planner *into, const reach *how) {
    const bool is_flat = path_exists(into->op, PATH_FLAT);
    /* Twice as far for one round, so that any tile is also seen whole for the second time. */
    const int64_t farthest = how->is_thorough ? 2 * how->sweep - 200 : how->sweep;
    for (int64_t length = farthest; length >= 0 && how->sweep > 0; length--) {
        if (is_flat && (length <= how->sweep || into->knows->expense == 1))
            sweep_flat(into, how, length);
        if (is_flat && length <= how->sweep) sweep_place(into, how, length);
        if (path_exists(into->op, PATH_ROWS)) sweep_matrices(into, how, length);
    }
    /* The sweep of positions has done this for the shorter tiles. */
    for (int64_t tile = LONGEST_TILE;
         2 * tile > how->sweep && how->is_thorough && into->knows->has_runs; tile--) {
        sweep_long_runs(into, tile);
    }
    if (!is_flat) sweep_grid(into, how);
    if (into->knows->swept_param) sweep_param(into, how);
}
