#include "conformance/plan/complete_case.h"

#include "harness/cases/generate/generate.h"

enum { LAUNCHES = 256, DRAWS = 6 };

kernel_path draft_path(const case_draft *draft, const operation *op) {
    if (draft->shape.rank == 1) return PATH_FLAT;
    return draft->axis < draft->shape.rank - 1 && path_exists(op, PATH_COLUMNS) ? PATH_COLUMNS
                                                                                : PATH_ROWS;
}

/* Sets a word from `least` to `most` that is legal here, if a few draws find one. */
static void draw_word(test_case *test, setting which, int least, int most, rng *random) {
    for (int draw = 0; draw < DRAWS; draw++) {
        test->settings[which] = rng_between(random, least, most);
        if (case_why_invalid(test, which) == NULL) return;
    }
    test->settings[which] = 0;
}

static int64_t draw_position(int64_t length, aim purpose, rng *random) {
    if (length < 2 || (purpose == AIM_FREE && rng_chance(random, 12))) return 0;
    if (purpose != AIM_FREE || rng_chance(random, 40)) return rng_below(random, length);
    if (rng_chance(random, 50)) return rng_spread(random, 1, length - 1);
    const int64_t edge = INT64_C(1) << g_bit_storage(rng_spread(random, 1, length - 1)) >> 1;
    return edge + rng_between(random, -1, 1);
}

static void draw_free_data(test_case *test, rng *random) {
    static const fill favourites[] = {FILL_SMALL, FILL_WIDE, FILL_WIDE, FILL_ROUNDED,
                                      FILL_POSITIVE};
    static const where spreads[] = {WHERE_AT,     WHERE_AT,   WHERE_LAST,  WHERE_ALL,    WHERE_ALL,
                                    WHERE_HEAD,   WHERE_TAIL, WHERE_TWICE, WHERE_PERIOD, WHERE_ONCE,
                                    WHERE_SPARSE, WHERE_HALF, WHERE_HALF};
    test->settings[SET_FILL] = RNG_PICK(random, favourites);
    if (rng_chance(random, 60) || case_why_invalid(test, SET_FILL)) {
        draw_word(test, SET_FILL, FILL_ONES, FILL_SUBNORMAL, random);
    }
    if (rng_chance(random, 40)) return;
    if (rng_chance(random, 40)) draw_word(test, SET_MARK, MARK_NAN, MARK_MIXED, random);
    if (test->settings[SET_MARK] == MARK_NONE)
        draw_word(test, SET_MARK, MARK_ZERO, MARK_NINF, random);
    test->settings[SET_WHERE] = RNG_PICK(random, spreads);
}

static void draw_data(test_case *test, const case_draft *place, rng *random) {
    static const fill revealing[] = {FILL_POSITIVE, FILL_WIDE, FILL_WIDE, FILL_NEGATIVE};
    const aim purpose = place->goal.aim;
    test->settings[SET_AT] =
        purpose == AIM_PLACE ? place->at : draw_position(case_length(test), purpose, random);
    if (purpose == AIM_FREE) {
        draw_free_data(test, random);
    } else {
        test->settings[SET_FILL] = RNG_PICK(random, revealing);
    }
}

static void draw_strides(test_case *test, setting which, const case_draft *place, rng *random) {
    const bool is_flat = which == SET_LAYOUT && case_main(test)->rank == 1;
    const int main = test->request.op->main_input;
    draw_word(test, which, LAYOUT_STEPPED, is_flat ? LAYOUT_MIXED : LAYOUT_COUNT - 1, random);
    /* Repeated elements would hide what a sweep is looking for. */
    if (place->goal.aim != AIM_FREE &&
        broadcast_axis(test, which == SET_LAYOUT ? main : 1 - main) >= 0) {
        test->settings[which] = LAYOUT_STEPPED;
    }
}

static void draw_memory(test_case *test, const case_draft *place, const acceptance *allowed,
                        rng *random) {
    static const int offsets[] = {1, 1, 2, 3, 4, 5, 7, 8, 16, 33};
    const bool is_free = place->goal.aim == AIM_FREE;
    const int strided = !allowed->strides ? 0 : place->is_strided ? 100 : is_free ? 35 : 0;
    const int shifted = !allowed->offsets || place->is_plain ? 0 : is_free ? 25 : 12;
    if (rng_chance(random, strided)) draw_strides(test, SET_LAYOUT, place, random);
    if (rng_chance(random, strided / 2)) draw_strides(test, SET_OTHER_LAYOUT, place, random);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (setting_is_offset(which) && rng_chance(random, shifted))
            test->settings[which] = RNG_PICK(random, offsets);
    }
    test->settings[SET_GUARD] = rng_between(random, GUARD_GARBAGE, GUARD_ECHO);
    if (rng_chance(random, shifted ? 15 : 0)) test->settings[SET_GUARD] = GUARD_PAGE;
    if (rng_chance(random, 5)) test->settings[SET_GUARD] = GUARD_PAGE_BEFORE;
}

static void draw_launch(test_case *test, const case_draft *place, rng *random) {
    const bool is_free = place->goal.aim == AIM_FREE;
    if (!place->is_plain && rng_chance(random, is_free ? 70 : 50)) {
        test->settings[SET_LAUNCH] = rng_below(random, LAUNCHES);
    }
    if (is_free && rng_chance(random, 15)) {
        test->settings[SET_STATE] = rng_between(random, STATE_TWICE, STATE_AFTER_LARGE);
    } else if (is_free && rng_chance(random, 15)) {
        test->settings[SET_STATE] = STATE_AFTER_SIBLING;
    }
}

static bool apply_pins(test_case *test, const case_draft *place, const acceptance *allowed) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        const bool is_barred = (setting_is_layout(which) && !allowed->strides) ||
                               (setting_is_offset(which) && !allowed->offsets);
        if (!(place->pinned >> which & 1) || is_barred) continue;
        test->settings[which] = place->pins[which];
        if (place->needs_pins && case_why_invalid(test, which)) return false;
    }
    return true;
}

bool complete_case(const case_draft *place, const config *chosen, const acceptance *allowed,
                   int64_t seed, test_case *made) {
    *made = (test_case){.request = chosen->request};
    const operation *op = made->request.op;
    const seam_type type = case_main(made)->type;
    *case_main(made) = place->shape;
    case_main(made)->type = type;
    if (path_exists(op, PATH_COLUMNS)) request_set(&made->request, "axis", place->axis);
    if (place->is_strided && allowed->strides &&
        request_overwrites(&made->request, op->main_input)) {
        request_set(&made->request, "in_place", 0); /* what is written over must be dense */
    }
    if (!case_repair(made)) return false;

    rng random = {random_at((uint64_t)seed, 99), 0};
    made->settings[SET_SEED] = seed;
    draw_data(made, place, &random);
    draw_memory(made, place, allowed, &random);
    draw_launch(made, place, &random);
    if (op->choose) op->choose(made, &place->goal, &random);
    return apply_pins(made, place, allowed) && case_repair(made);
}
