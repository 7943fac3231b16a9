#include "perf/variation.h"

#include "harness/ops/builtin/pair.h"

enum { MOST_SMALL_LOAD = 1 << 20 };

int variations_wanted(const sized_workload *work) {
    return work->workload->id && case_load(&work->test) <= MOST_SMALL_LOAD ? MOST_VARIATIONS : 1;
}

static bool is_pair(const request *call) {
    return call->op->hooks && call->op->hooks->takes_pair && call->input_count == 2;
}

/* One element is enough alone only if the judge is exact, and no other input is left as it was. */
const variation *variations_in_order(const sized_workload *work) {
    static const variation element_first[] = {VARY_ONE_ELEMENT, VARY_SEED, VARY_FILL, VARY_NOTHING};
    static const variation element_last[] = {VARY_SEED, VARY_FILL, VARY_ONE_ELEMENT, VARY_NOTHING};
    const request *call = &work->test.request;
    const bool is_enough = call->op->classic && (call->input_count == 1 || is_pair(call));
    return is_enough || variations_wanted(work) > 1 ? element_first : element_last;
}

static bool is_valid(const test_case *test) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (case_why_invalid(test, which)) return false;
    }
    return true;
}

/* Far from the ends, the middle and any round stride. */
static int64_t unlikely_position(int64_t length) {
    const double golden_ratio = 0.618;
    return MIN((int64_t)(golden_ratio * (double)length) | 1, length - 1);
}

static void plant_spike(test_case *test, int input) {
    const request *call = &test->request;
    const bool wants_low = request_is(call, "combine", "min");
    const bool must_win =
        operation_input_is_exact(call->op, input) && domain_of(call) == DOMAIN_ORDER;
    test_case spiked = *test;
    int64_t *own = &spiked.settings[input_setting(call->op, input, 0)];
    own[SET_MARK] =
        must_win ? (wants_low ? MARK_LOWEST : MARK_HIGHEST) : (wants_low ? MARK_LOW : MARK_HIGH);
    own[SET_WHERE] = WHERE_ONCE;
    if (own[SET_AT] == 0) own[SET_AT] = unlikely_position(desc_count(&call->inputs[input]));
    if (is_valid(&spiked)) *test = spiked;
}

static void vary_one_element(test_case *test) {
    const request *call = &test->request;
    int64_t *settings = test->settings;
    if (is_pair(call) && settings[SET_PATTERN] < PAIR_LONGER) {
        settings[SET_PATTERN] = settings[SET_PATTERN] > PAIR_TWIN ? PAIR_SAME : PAIR_DIFFER;
        if (settings[SET_AT] == 0) settings[SET_AT] = unlikely_position(case_length(test));
        return;
    }
    for (int i = 0; i < call->input_count; i++) {
        if (i == call->op->main_input || !call->op->classic) plant_spike(test, i);
    }
}

static void vary_fill(test_case *test) {
    const operation *op = test->request.op;
    for (int i = 0; i < test->request.input_count; i++) {
        if (op->classic && i != op->main_input) continue;
        int64_t *chosen = &test->settings[input_setting(op, i, SET_FILL)];
        const int64_t before = *chosen;
        if (operation_input_is_exact(op, i))
            *chosen = before == FILL_SMALL ? FILL_POSITIVE : FILL_SMALL;
        else
            *chosen = before == DECLARED_RANDOM ? DECLARED_SMALL : DECLARED_RANDOM;
        if (!is_valid(test)) *chosen = before;
    }
}

bool case_vary(const test_case *test, variation kind, test_case *varied) {
    *varied = *test;
    if (kind == VARY_ONE_ELEMENT) vary_one_element(varied);
    if (kind == VARY_FILL) vary_fill(varied);
    if (kind == VARY_SEED || kind == VARY_FILL) varied->settings[SET_SEED] ^= 1;
    return is_valid(varied);
}
