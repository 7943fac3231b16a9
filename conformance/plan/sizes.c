/* The shapes of a suite. A vendor's tile is unknown and often no power of two, so every length is
 * visited up to several thousand, and past that the neighbours of multiples of likely tiles. */
#include "conformance/plan/planner.h"

typedef struct reach {
    int64_t sweep;       /* every length up to here, on each path */
    int64_t batch_sweep; /* every number of lines up to here */
    int most_sweeps;
    int small, middle, upper; /* crossing cases, of up to 64, 4200 and 13000 elements */
    bool takes_every_convention;
    int large, larger, deepest; /* cases of up to 2^17, up to 2^21, and past 2^22 elements */
} reach;

static const reach reaches[] = {
    [SUITE_QUICK] = {270, 70, 1, 600, 400, 20, false, 6, 0, 0},
    [SUITE_STANDARD] = {4200, 4200, 8, 3000, 2400, 1500, true, 180, 16, 8},
    [SUITE_DEEP] = {0, 0, 0, 500, 500, 200, false, 40, 2, 0},
};

enum { THIRD_PASS = 1 << 22 }; /* 2048 squared, and past 128 cubed */
enum { OBLONG = 48 };          /* wide enough for a 2-D tile's short side, and still long */

static const int64_t likely_tiles[] = {8,   32,   64,   96,   128,  192,  256,  384,  512,
                                       768, 1024, 1440, 1536, 2048, 3072, 3840, 4096, 8192};

static slot flat_slot(int64_t length, aim purpose, int round) {
    return (slot){.shape = form_vector(0, length), .theme = {purpose, round, 0}};
}

/* `length` along `swept`, and `width` along the other axis of a matrix. */
static slot matrix_slot(slot flat, int swept, int64_t width, int axis) {
    const int64_t length = flat.shape.shape[0];
    flat.shape = (form){0, 2, {swept == 0 ? length : width, swept == 0 ? width : length}};
    flat.axis = axis;
    return flat;
}

/* Spreads about `elements` over a random rank, with one long axis or none. */
static slot random_slot(planner *of, int64_t elements, aim purpose, int round) {
    dice *random = &of->random;
    slot made = flat_slot(elements, purpose, round);
    const input_spec *main = &of->op->inputs[of->op->main_input];
    const int rank = dice_chance(random, 55)   ? 1
                     : dice_chance(random, 65) ? 2
                                               : (int)dice_between(random, 3, 4);
    made.shape.rank = CLAMP(rank, main->least_rank, main->most_rank);
    if (made.shape.rank == 1) return made;
    const int longest = (int)dice_below(random, made.shape.rank);
    const int64_t square = (int64_t)pow((double)elements + 1, 1.0 / made.shape.rank) + 1;
    const int64_t widths[] = {3, 3, MIN(square, OBLONG), square, square};
    const int64_t widest = DICE_PICK(random, widths);
    for (int axis = 0; axis < made.shape.rank; axis++) {
        if (axis == longest) continue;
        made.shape.shape[axis] = dice_between(random, MAX(widest / 4, 1), widest);
        elements = (elements + made.shape.shape[axis] - 1) / made.shape.shape[axis];
    }
    made.shape.shape[longest] = elements;
    made.axis = dice_chance(random, 65) ? longest : (int)dice_below(random, made.shape.rank);
    return made;
}

/* On, just before or just after a multiple of a likely tile, or of the product of two. */
static int64_t draw_seam(dice *random, int64_t least, int64_t most) {
    const int64_t length = dice_spread(random, least, most);
    int64_t tile = DICE_PICK(random, likely_tiles);
    const int64_t product =
        tile * (dice_chance(random, 50) ? tile : DICE_PICK(random, likely_tiles));
    if (product <= length) tile = product;
    static const int sides[] = {-1, 0, 1, 1};
    return tile > length || dice_chance(random, 20)
               ? length
               : length / tile * tile + DICE_PICK(random, sides);
}

static void add_long(planner *into, int64_t length, aim purpose, int round) {
    const bool is_flat = path_exists(into->op, PATH_FLAT);
    slot place = flat_slot(length, purpose, round);
    place.is_strided = purpose == AIM_DEPTH && dice_chance(&into->random, 12);
    if (!is_flat) place = matrix_slot(place, round % 2, 1, 0);
    planner_add(into, &place, PICK_UNLIKE);
}

static void add_deepest(planner *into, const reach *how) {
    const int count = MIN(how->deepest, 2 * into->knows->sweeps + 1);
    if (count > 0 &&
        into->knows->expense == 1) { /* where an f32 count or index stops being exact */
        slot staple = flat_slot((1 << 24) + 1, AIM_END, 0);
        staple.is_staple = true;
        planner_add(into, &staple, PICK_STAPLE);
    }
    planner_new_group(into);
    for (int round = 0; round < count; round++) {
        add_long(into, THIRD_PASS + 1 + (round % 2 ? dice_below(&into->random, 9000) : 0),
                 AIM_DEPTH, round);
    }
    if (count == 0 || !path_exists(into->op, PATH_ROWS)) return;
    const slot square = matrix_slot(flat_slot(2049, AIM_DEPTH, 0), 0, 2051, 0);
    planner_add(into, &square, PICK_UNLIKE);
    for (int axis = 0; axis < 2; axis++) { /* a few long lines, and more lines than a grid has */
        const slot few = matrix_slot(flat_slot((1 << 20) + 1, AIM_DEPTH, 0), axis, 2, axis);
        const slot many = matrix_slot(flat_slot((1 << 18) + 3, AIM_DEPTH, 1), 1 - axis, 2, axis);
        planner_add(into, &few, PICK_UNLIKE);
        planner_add(into, &many, PICK_UNLIKE);
    }
    const slot batches = {.shape = {0, 3, {65537, 2, 2}}, .axis = 1, .theme = {AIM_DEPTH, 0, 0}};
    planner_add(into, &batches, PICK_UNLIKE);
}

static void add_large(planner *into, int count, int64_t least, int64_t most) {
    planner_new_group(into);
    for (int i = 0; i < count / into->knows->expense; i++) {
        const int64_t length = draw_seam(&into->random, least, most);
        const aim purpose = i % 3 == 2 ? AIM_FREE : AIM_DEPTH;
        const slot place = random_slot(into, length, purpose, i / 3 * 2 + i % 3);
        planner_add(into, &place, PICK_UNLIKE);
    }
}

/* Each fill, convention and layout meets this range of sizes. */
static void add_crossing(planner *into, int count, int64_t least, int64_t most) {
    dice *random = &into->random;
    for (int i = 0; i < count; i++) {
        int64_t elements = dice_between(random, least, most);
        if (dice_chance(random, 50)) elements = draw_seam(random, MAX(least, 1), most);
        slot place = random_slot(into, elements, AIM_FREE, i);
        if (least == 0 && dice_chance(random, 12)) {
            place.shape.shape[dice_below(random, place.shape.rank)] = dice_below(random, 2);
        }
        planner_add(into, &place, PICK_IN_TURN);
    }
}

static void sweep_flat(planner *into, const reach *how, int64_t length) {
    planner_new_group(into);
    if (length <= how->sweep) {
        slot staple = flat_slot(length, AIM_END, (int)dice_below(&into->random, 2));
        staple.is_staple = true;
        planner_add(into, &staple, PICK_STAPLE);
    }
    const int rounds = length <= how->sweep ? MIN(into->knows->sweeps, how->most_sweeps) : 1;
    for (int round = 0; round < rounds; round++) {
        slot place = flat_slot(length, AIM_END, round + (rounds == 1 ? (int)(length % 3) : 0));
        place.is_strided = round == 1;
        planner_add(into, &place, PICK_UNLIKE);
    }
}

/* The boundary lies at `position`, well inside the input. */
static void sweep_place(planner *into, const reach *how, int64_t position) {
    const int rounds = into->knows->patterns[0].name && into->knows->sweeps > 1 ? 2 : 1;
    for (int round = 0; round < MIN(rounds, how->most_sweeps) && !into->knows->swept_param;
         round++) {
        const int64_t beyond =
            round == 0 ? dice_between(&into->random, 2, 2 + position / 4) : position + 2;
        slot place = flat_slot(position + beyond, AIM_PLACE, round);
        place.at = position;
        if (into->knows->expense == 1) planner_add(into, &place, PICK_UNLIKE);
    }
}

static void sweep_matrices(planner *into, const reach *how, int64_t length) {
    const bool has_axis = path_exists(into->op, PATH_COLUMNS),
               is_flat = path_exists(into->op, PATH_FLAT);
    for (int swept = 0; swept < 2; swept++) {
        const bool counts_lines = into->knows->works_on_rows && swept == 0;
        if (length > (counts_lines || is_flat ? how->batch_sweep : how->sweep)) continue;
        const int round = (int)dice_below(&into->random, 4);
        slot along = matrix_slot(flat_slot(length, AIM_END, round), swept, 2, swept);
        along.is_strided = dice_chance(&into->random, 25);
        planner_add(into, &along, PICK_UNLIKE);
        slot again = along; /* an image has no flat sweep, so its staple is here */
        again.is_staple = !is_flat;
        again.is_strided = false;
        again.axis = 1 - swept;
        again.shape.shape[1 - swept] = dice_between(&into->random, 1, is_flat ? 2 : 3);
        if (!is_flat || has_axis) planner_add(into, &again, is_flat ? PICK_UNLIKE : PICK_STAPLE);
    }
    if (!is_flat && length <= how->sweep) { /* one image's last row lies against the next's first */
        const slot stacked = {.shape = {0, 3, {2, length, 1}}, .theme = {AIM_END, 0, 0}};
        planner_add(into, &stacked, PICK_UNLIKE);
    }
    if (has_axis || into->knows->takes_pair || length > how->batch_sweep / 4) return;
    const slot batches = {.shape = {0, 3, {length, 2, 2}}, .theme = {AIM_END, 0, 0}};
    planner_add(into, &batches, PICK_UNLIKE);
}

/* Every small image, so that seams on both axes meet. */
static void sweep_grid(planner *into, const reach *how) {
    const int64_t side = how->batch_sweep > 100 ? 70 : how->batch_sweep / 2;
    for (int64_t rows = 3; rows <= side / 2; rows++) {
        for (int64_t columns = 3; columns <= side; columns++) {
            const slot place = matrix_slot(flat_slot(rows, AIM_END, 0), 0, columns, 0);
            planner_add(into, &place, PICK_UNLIKE);
        }
    }
}

static void sweep_param(planner *into, const reach *how) {
    for (int64_t value = 1; value <= how->sweep; value++) {
        slot place = flat_slot(value + dice_below(&into->random, value), AIM_END, 0);
        place.theme.swept = value;
        planner_add(into, &place, PICK_UNLIKE);
    }
    for (int i = 0; i < how->large / 2; i++) {
        const int64_t value = draw_seam(&into->random, 2048, 100000);
        slot place = flat_slot(value + 1, AIM_END, 0);
        place.theme.swept = value;
        planner_add(into, &place, PICK_UNLIKE);
    }
}

static void add_sweeps(planner *into, const reach *how) {
    const bool is_flat = path_exists(into->op, PATH_FLAT);
    /* Twice as far for one round, so that any tile is also seen whole for the second time. */
    const int64_t farthest = how->takes_every_convention ? 2 * how->sweep - 200 : how->sweep;
    for (int64_t length = farthest; length >= 0 && how->sweep > 0; length--) {
        if (is_flat && (length <= how->sweep || into->knows->expense == 1))
            sweep_flat(into, how, length);
        if (is_flat && length <= how->sweep) sweep_place(into, how, length);
        if (path_exists(into->op, PATH_ROWS)) sweep_matrices(into, how, length);
    }
    if (!is_flat) sweep_grid(into, how);
    if (into->knows->swept_param) sweep_param(into, how);
}

/* These come last, so that they move no other case to another shard. */
static void add_hinted(planner *into, const reach *how) {
    const int64_t most = how->deepest ? 1 << 20 : 1 << 15;
    for (size_t i = 0; i < json_array_size(into->spec->tiles); i++) {
        const int64_t tile = json_integer_value(json_array_get(into->spec->tiles, i));
        if (tile < 2 || tile > most) continue;
        const int64_t edges[] = {tile, 2 * tile, 3 * tile, tile * MIN(tile, 33)};
        for (size_t edge = 0; edge < G_N_ELEMENTS(edges); edge++) {
            for (int side = -1; side <= 1 && edges[edge] > how->sweep && edges[edge] <= most;
                 side++) {
                add_long(into, edges[edge] + side, AIM_END, side + 1);
            }
        }
    }
}

void plan_slots(planner *into) {
    const reach *how = &reaches[into->spec->suite];
    const int expense = into->knows->expense;
    const int every = how->takes_every_convention ? (int)into->conventions->len : 0;
    add_deepest(into, how);
    add_large(into, how->larger, 1 << 17, 1 << 21);
    add_large(into, how->large, 1 << 13, 1 << 17);
    add_crossing(into, MAX(how->upper / expense, every / 2), 4200, 13000);
    add_sweeps(into, how);
    add_crossing(into, MAX(how->middle, every), 65, 4200);
    add_crossing(into, MAX(how->small, every), 0, 64);
    add_hinted(into, how);
}
