/* The values of a planned case of an exact operation, which its own hook then bends to the goal. */
#include "conformance/plan/draft.h"

static void draw_freely(test_case *test, setting first, rng *random) {
    static const fill favourites[] = {FILL_SMALL, FILL_WIDE, FILL_WIDE, FILL_ROUNDED,
                                      FILL_POSITIVE};
    static const mark nans[] = {MARK_NAN, MARK_NNAN, MARK_NANS, MARK_MIXED};
    static const mark numbers[] = {MARK_ZERO,     MARK_HIGH,  MARK_LOW,   MARK_HIGHEST, MARK_LOWEST,
                                   MARK_EXTREMES, MARK_NZERO, MARK_ZEROS, MARK_INF,     MARK_NINF};
    int64_t *settings = &test->settings[first];
    settings[SET_FILL] = RNG_PICK(random, favourites);
    if (rng_chance(random, 60) || case_why_invalid(test, first + SET_FILL)) {
        draw_word(test, first + SET_FILL, 0, FILL_LANDMARKS - 1, random);
    }
    if (rng_chance(random, 40)) return;
    settings[SET_MARK] =
        rng_chance(random, 40) ? RNG_PICK(random, nans) : RNG_PICK(random, numbers);
    for (int draw = 0; draw < 6 && case_why_invalid(test, first + SET_MARK); draw++)
        settings[SET_MARK] = RNG_PICK(random, numbers);
    settings[SET_WHERE] = draw_spread(random);
}

static void draw_input(test_case *test, int input, const case_draft *draft, rng *random) {
    static const fill revealing[] = {FILL_POSITIVE, FILL_WIDE, FILL_WIDE, FILL_NEGATIVE};
    const setting first = input_setting(test->request.op, input, 0);
    const aim purpose = draft->goal.aim;
    test->settings[first + SET_AT] =
        purpose == AIM_PLACE ? draft->at
                             : draw_position(case_input_length(test, input), purpose, random);
    if (purpose == AIM_FREE) {
        draw_freely(test, first, random);
    } else {
        test->settings[first + SET_FILL] = RNG_PICK(random, revealing);
    }
}

void draw_exact_values(test_case *test, const case_draft *draft, rng *random) {
    const operation *op = test->request.op;
    for (int i = 0; i < test->request.input_count; i++) {
        if (op->classic ? i == op->main_input : operation_input_is_exact(op, i))
            draw_input(test, i, draft, random);
    }
    if (op->hooks->choose) op->hooks->choose(test, &draft->goal, random);
}
