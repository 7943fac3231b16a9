/* The values of a planned case of a classic operation, which its own hook then bends to the goal.
 */
#include "conformance/plan/draft.h"

static void draw_freely(test_case *test, rng *random) {
    static const fill favourites[] = {FILL_SMALL, FILL_WIDE, FILL_WIDE, FILL_ROUNDED,
                                      FILL_POSITIVE};
    static const mark nans[] = {MARK_NAN, MARK_NNAN, MARK_NANS, MARK_MIXED};
    static const mark numbers[] = {MARK_ZERO,     MARK_HIGH,  MARK_LOW,   MARK_HIGHEST, MARK_LOWEST,
                                   MARK_EXTREMES, MARK_NZERO, MARK_ZEROS, MARK_INF,     MARK_NINF};
    int64_t *settings = test->settings;
    settings[SET_FILL] = RNG_PICK(random, favourites);
    if (rng_chance(random, 60) || case_why_invalid(test, SET_FILL)) {
        draw_word(test, SET_FILL, 0, FILL_LANDMARKS - 1, random);
    }
    if (rng_chance(random, 40)) return;
    settings[SET_MARK] =
        rng_chance(random, 40) ? RNG_PICK(random, nans) : RNG_PICK(random, numbers);
    for (int draw = 0; draw < 6 && case_why_invalid(test, SET_MARK); draw++)
        settings[SET_MARK] = RNG_PICK(random, numbers);
    settings[SET_WHERE] = draw_spread(random);
}

void draw_classic_values(test_case *test, const case_draft *draft, rng *random) {
    static const fill revealing[] = {FILL_POSITIVE, FILL_WIDE, FILL_WIDE, FILL_NEGATIVE};
    const aim purpose = draft->goal.aim;
    test->settings[SET_AT] =
        purpose == AIM_PLACE ? draft->at : draw_position(case_length(test), purpose, random);
    if (purpose == AIM_FREE) {
        draw_freely(test, random);
    } else {
        test->settings[SET_FILL] = RNG_PICK(random, revealing);
    }
    const classic_hooks *hooks = test->request.op->classic;
    if (hooks->choose) hooks->choose(test, &draft->goal, random);
}
