#include "harness/ops/builtin/moved_cases.h"

void choose_unlike_elements(test_case *test, int input, const case_goal *wanted, rng *random) {
    if (wanted->aim == AIM_FREE) return;
    const setting first = input_setting(test->request.op, input, 0);
    int64_t *settings = &test->settings[first];
    settings[SET_FILL] = FILL_WIDE;
    settings[SET_AT] = 0;
    if (!rng_chance(random, 15)) return;
    settings[SET_MARK] = MARK_MIXED; /* which any detour through arithmetic would change */
    settings[SET_WHERE] = WHERE_HALF;
    if (case_why_invalid(test, first + SET_MARK)) settings[SET_MARK] = settings[SET_WHERE] = 0;
}

void choose_indices(test_case *test, int input, rng *random) {
    int64_t *settings = &test->settings[input_setting(test->request.op, input, 0)];
    const int64_t draw = rng_below(random, 100);
    if (draw >= 45) return;
    settings[SET_FILL] = draw < 35 ? DECLARED_DISTINCT : DECLARED_CONSTANT;
    if (rng_chance(random, 70)) settings[SET_MARK] = settings[SET_WHERE] = settings[SET_AT] = 0;
}
