/* Long inputs: second and third passes, capped grids, and the sizes at which a library changes its
 * algorithm. These are costly, so each size class covers only what is likely to matter there. */
#include "conformance/plan/parts.h"

enum {
    MANY_TILES = 64 * LONGEST_TILE,
    NEW_ALGORITHM = 1 << 20, /* the last threshold in common use */
    THIRD_PASS = 1 << 22,    /* 2048 squared, and past 128 cubed */
    MOST_THIRD_PASSES = 7
};

static void add_long(planner *into, int64_t length, int round, uint64_t kind) {
    case_draft place = flat_draft(length, AIM_DEPTH, round);
    place.is_strided = kind == 0 && rng_chance(&into->random, 12);
    place.kind = kind;
    add_line(into, place);
}

static void add_third_passes(planner *into) {
    if (into->knows->expense == 1) { /* where an f32 count or index stops being exact */
        case_draft default_type = flat_draft((1 << 24) + 1, AIM_END, 0);
        default_type.is_plain = true;
        add_line(into, default_type);
    }
    planner_new_group(into);
    for (int round = 0; round < MIN(MOST_THIRD_PASSES, 2 * into->knows->sweeps + 1); round++) {
        add_long(into, THIRD_PASS + 1 + (round % 2 ? rng_below(&into->random, 9000) : 0), round, 0);
    }
}

static void add_many_tiles(planner *into, uint64_t kind) {
    add_long(into, just_past(into, MANY_TILES), any_round(into), kind);
}

static void add_new_algorithm(planner *into, uint64_t kind) {
    add_long(into, just_past(into, NEW_ALGORITHM), any_round(into), kind);
}

/* Round 0 has one long run, and the default first parameter hides nothing. */
static void add_new_switch(planner *into, uint64_t kind) {
    add_long(into, just_past(into, NEW_ALGORITHM), 0, kind);
}

/* The other algorithm may have its own rule for NaN, or none. */
static void add_new_nan_rule(planner *into, uint64_t kind) {
    case_draft place = flat_draft(just_past(into, NEW_ALGORITHM), AIM_DEPTH, any_round(into));
    place.kind = kind;
    draft_pin(&place, SET_MARK, MARK_NANS);
    draft_pin(&place, SET_WHERE, WHERE_SPARSE);
    add_line(into, place);
}

/* Steps so small that, whatever the tile, the last element comes to lie in each of the first 65. */
static void add_ladder(planner *into) {
    planner_new_group(into);
    for (int64_t length = MANY_TILES + LONGEST_TILE; length > 2 * LONGEST_TILE;) {
        add_line(into,
                 flat_draft(length, AIM_END, into->knows->takes_pair ? 0 : (int)(length % 5)));
        length -= length * into->knows->expense / 66;
    }
}

/* Where a narrow counter wraps, and every round tile is full. */
static void add_powers_of_two(planner *into) {
    planner_new_group(into);
    for (int64_t power = NEW_ALGORITHM; power > LONGEST_TILE; power /= 2) {
        for (int side = -1; side <= 1; side++) {
            case_draft default_type = flat_draft(power + side, AIM_END, 0);
            default_type.is_plain = true;
            add_line(into, default_type);
        }
        add_long(into, power, 0, 0);
    }
}

static void add_seams(planner *into, int count, int64_t least, int64_t most) {
    planner_new_group(into);
    for (int i = 0; i < count / into->knows->expense; i++) {
        const int64_t length = draw_seam(&into->random, least, most);
        const aim purpose = i % 3 == 2 ? AIM_FREE : AIM_DEPTH;
        const case_draft place = random_draft(into, length, purpose, i / 3 * 2 + i % 3);
        planner_add(into, &place, PICK_UNLIKE);
    }
}

void add_depth(planner *into, const reach *how) {
    if (how->is_thorough) {
        add_third_passes(into);
        const guint rules = for_each_kind(into, BY_LEADING | BY_NAN, add_new_nan_rule);
        if (rules < SEAM_TYPE_COUNT) for_each_kind(into, BY_TYPE, add_new_algorithm);
        for_each_switch(into, add_new_switch);
        for_each_kind(into, BY_TYPE | BY_LEADING, add_many_tiles);
        add_ladder(into);
        add_powers_of_two(into);
    }
    add_seams(into, how->larger, 1 << 17, 1 << 21);
    add_seams(into, how->large, 1 << 13, 1 << 17);
}

void add_hinted(planner *into, const reach *how) {
    const int64_t most = how->is_thorough ? 1 << 20 : 1 << 15;
    for (size_t i = 0; i < json_array_size(into->spec->tiles); i++) {
        const int64_t tile = json_integer_value(json_array_get(into->spec->tiles, i));
        if (tile < 2 || tile > most) continue;
        const int64_t edges[] = {tile, 2 * tile, 3 * tile, tile * MIN(tile, 33)};
        for (size_t edge = 0; edge < G_N_ELEMENTS(edges); edge++) {
            for (int side = -1; side <= 1 && edges[edge] > how->sweep && edges[edge] <= most;
                 side++) {
                add_line(into, flat_draft(edges[edge] + side, AIM_END, side + 1));
            }
        }
    }
}
