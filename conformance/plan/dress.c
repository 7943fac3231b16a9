#include "conformance/plan/dress.h"

#include "conformance/generate/generate.h"

enum { LAUNCHES = 256, DRAWS = 6 };

kernel_path slot_path(const slot *of, const signature *op) {
    if (of->shape.rank == 1) return PATH_FLAT;
    return of->axis < of->shape.rank - 1 && path_exists(op, PATH_COLUMNS) ? PATH_COLUMNS
                                                                          : PATH_ROWS;
}

/* Sets a word from `least` to `most` that is legal here, if a few draws find one. */
static void draw_word(test_case *of, setting which, int least, int most, dice *random) {
    for (int draw = 0; draw < DRAWS; draw++) {
        of->settings[which] = dice_between(random, least, most);
        if (case_objection(of, which) == NULL) return;
    }
    of->settings[which] = 0;
}

static int64_t draw_position(int64_t length, aim purpose, dice *random) {
    if (length < 2 || (purpose == AIM_FREE && dice_chance(random, 12))) return 0;
    if (purpose != AIM_FREE || dice_chance(random, 40)) return dice_below(random, length);
    if (dice_chance(random, 50)) return dice_spread(random, 1, length - 1);
    const int64_t edge = INT64_C(1) << g_bit_storage(dice_spread(random, 1, length - 1)) >> 1;
    return edge + dice_between(random, -1, 1);
}

static void draw_free_data(test_case *of, dice *random) {
    static const fill favourites[] = {FILL_SMALL, FILL_WIDE, FILL_WIDE, FILL_ROUNDED,
                                      FILL_POSITIVE};
    static const where spreads[] = {WHERE_AT,     WHERE_AT,   WHERE_LAST,  WHERE_ALL,    WHERE_ALL,
                                    WHERE_HEAD,   WHERE_TAIL, WHERE_TWICE, WHERE_PERIOD, WHERE_ONCE,
                                    WHERE_SPARSE, WHERE_HALF, WHERE_HALF};
    of->settings[SET_FILL] = DICE_PICK(random, favourites);
    if (dice_chance(random, 60) || case_objection(of, SET_FILL)) {
        draw_word(of, SET_FILL, FILL_ONES, FILL_SUBNORMAL, random);
    }
    if (dice_chance(random, 40)) return;
    if (dice_chance(random, 40)) draw_word(of, SET_MARK, MARK_NAN, MARK_MIXED, random);
    if (of->settings[SET_MARK] == MARK_NONE) draw_word(of, SET_MARK, MARK_ZERO, MARK_NINF, random);
    of->settings[SET_WHERE] = DICE_PICK(random, spreads);
}

static void draw_data(test_case *of, const slot *place, dice *random) {
    static const fill revealing[] = {FILL_POSITIVE, FILL_WIDE, FILL_WIDE, FILL_NEGATIVE};
    const aim purpose = place->theme.aim;
    of->settings[SET_AT] =
        purpose == AIM_PLACE ? place->at : draw_position(case_length(of), purpose, random);
    if (purpose == AIM_FREE) {
        draw_free_data(of, random);
    } else {
        of->settings[SET_FILL] = DICE_PICK(random, revealing);
    }
}

static void draw_strides(test_case *of, setting which, const slot *place, dice *random) {
    const bool is_flat = which == SET_LAYOUT && case_main(of)->rank == 1;
    const int main = of->request.op->main_input;
    draw_word(of, which, LAYOUT_STEPPED, is_flat ? LAYOUT_MIXED : LAYOUT_COUNT - 1, random);
    /* Repeated elements would hide what a sweep is looking for. */
    if (place->theme.aim != AIM_FREE &&
        broadcast_axis(of, which == SET_LAYOUT ? main : 1 - main) >= 0) {
        of->settings[which] = LAYOUT_STEPPED;
    }
}

static void draw_memory(test_case *of, const slot *place, const acceptance *allowed, dice *random) {
    static const int offsets[] = {1, 1, 2, 3, 4, 5, 7, 8, 16, 33};
    const bool is_free = place->theme.aim == AIM_FREE;
    const int strided = !allowed->strides ? 0 : place->is_strided ? 100 : is_free ? 35 : 0;
    const int shifted = !allowed->offsets || place->is_staple ? 0 : is_free ? 25 : 12;
    if (dice_chance(random, strided)) draw_strides(of, SET_LAYOUT, place, random);
    if (dice_chance(random, strided / 2)) draw_strides(of, SET_OTHER_LAYOUT, place, random);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (setting_is_offset(which) && dice_chance(random, shifted))
            of->settings[which] = DICE_PICK(random, offsets);
    }
    of->settings[SET_GUARD] = dice_between(random, GUARD_GARBAGE, GUARD_ECHO);
    if (dice_chance(random, shifted ? 15 : 0)) of->settings[SET_GUARD] = GUARD_PAGE;
    if (dice_chance(random, 5)) of->settings[SET_GUARD] = GUARD_PAGE_BEFORE;
}

static void draw_launch(test_case *of, const slot *place, dice *random) {
    const bool is_free = place->theme.aim == AIM_FREE;
    if (!place->is_staple && dice_chance(random, is_free ? 70 : 50)) {
        of->settings[SET_LAUNCH] = dice_below(random, LAUNCHES);
    }
    if (is_free && dice_chance(random, 15)) {
        of->settings[SET_STATE] = dice_between(random, STATE_TWICE, STATE_AFTER_LARGE);
    } else if (is_free && dice_chance(random, 15)) {
        of->settings[SET_STATE] = STATE_AFTER_SIBLING;
    }
}

static bool apply_pins(test_case *of, const slot *place, const acceptance *allowed) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        const bool is_barred = (setting_is_layout(which) && !allowed->strides) ||
                               (setting_is_offset(which) && !allowed->offsets);
        if (!(place->pinned >> which & 1) || is_barred) continue;
        of->settings[which] = place->pins[which];
        if (place->needs_pins && case_objection(of, which)) return false;
    }
    return true;
}

bool dress(const slot *place, const convention *chosen, const acceptance *allowed, int64_t seed,
           test_case *made) {
    *made = (test_case){.request = chosen->request};
    const signature *op = made->request.op;
    const seam_type type = case_main(made)->type;
    *case_main(made) = place->shape;
    case_main(made)->type = type;
    if (path_exists(op, PATH_COLUMNS)) request_set(&made->request, "axis", place->axis);
    if (place->is_strided && allowed->strides &&
        request_overwrites(&made->request, op->main_input)) {
        request_set(&made->request, "in_place", 0); /* what is written over must be dense */
    }
    if (!case_repair(made)) return false;

    dice random = {random_at((uint64_t)seed, 99), 0};
    made->settings[SET_SEED] = seed;
    draw_data(made, place, &random);
    draw_memory(made, place, allowed, &random);
    draw_launch(made, place, &random);
    if (examiner_of(op)->choose) examiner_of(op)->choose(made, &place->theme, &random);
    return apply_pins(made, place, allowed) && case_repair(made);
}
