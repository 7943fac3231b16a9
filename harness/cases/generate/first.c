/* The call that runs just before a case, to leave stale state behind. */
#include "harness/cases/generate/generate.h"

static bool is_plannable(test_case *test) {
    const operation *knows = test->request.op;
    return case_repair(test) && (knows->is_fair == NULL || knows->is_fair(&test->request));
}

/* Moves a parameter on to its next legal word, or up a little. False if there is no such value. */
static bool vary_param(test_case *test, int param) {
    const char *const *words = test->request.op->params[param].words;
    const int count = words ? word_count(words) : SEAM_MAX_RANK;
    for (int step = 1; step < count; step++) {
        test_case next = *test;
        const double raised = test->request.params[param] + step;
        const double wanted = next.request.params[param] = words ? fmod(raised, count) : raised;
        if (!is_plannable(&next) || next.request.params[param] != wanted) continue;
        *test = next;
        return true;
    }
    return false;
}

static bool vary_type(test_case *test) {
    for (int step = 1; step < SEAM_TYPE_COUNT; step++) {
        test_case next = *test;
        case_main(&next)->type = (case_main(test)->type + step) % SEAM_TYPE_COUNT;
        if (!is_plannable(&next)) continue;
        *test = next;
        return true;
    }
    return false;
}

/* Changes one thing, which a cache of plans or tables may have left out of its key. */
static bool make_sibling(test_case *test, uint64_t bits) {
    const int params = operation_param_count(test->request.op);
    int choice = (int)random_scale(bits, params + 2);
    for (; choice < params; choice++) {
        if (vary_param(test, choice)) return true;
    }
    if (choice == params && vary_type(test)) return true;
    test->settings[SET_LAYOUT] = test->settings[SET_LAYOUT] ? LAYOUT_DENSE : LAYOUT_STEPPED;
    return case_repair(test);
}

bool make_first(const test_case *test, test_case *first) {
    *first = *test;
    first->settings[SET_STATE] = STATE_FRESH;
    first->settings[SET_SEED] = test->settings[SET_SEED] ^ 1;
    if (test->settings[SET_STATE] == STATE_AFTER_SIBLING) {
        return make_sibling(first, case_stream(test, STREAM_CHOICE));
    }
    first->settings[SET_FILL] = test->settings[SET_FILL] == FILL_WIDE ? FILL_POSITIVE : FILL_WIDE;
    if (setting_spec_of(test->request.op, SET_PATTERN).name) {
        first->settings[SET_PATTERN] = test->settings[SET_PATTERN] == 0;
    }
    tensor_desc *main = case_main(first);
    const int axis = case_axis(test) < 0 ? main->rank - 1 : case_axis(test);
    const int64_t length = main->shape[axis];
    if (test->settings[SET_STATE] == STATE_AFTER_MANY) main->shape[axis] = (length + 1) / 2;
    if (test->settings[SET_STATE] == STATE_AFTER_LARGE) {
        main->shape[axis] = 1;
        main->shape[axis] = 2 * length + 1 + 9000 / MAX(desc_count(main), 1);
    }
    return case_repair(first);
}
