/* The call that runs just before a case, to leave stale state behind. */
#include "conformance/generate/generate.h"

static bool is_plannable(test_case *of) {
    const examiner *knows = examiner_of(of->request.op);
    return case_repair(of) && (knows->is_fair == NULL || knows->is_fair(&of->request));
}

/* Moves a parameter on to its next legal word, or up a little. False if there is no such value. */
static bool vary_param(test_case *of, int param) {
    const char *const *words = of->request.op->params[param].words;
    const int count = words ? word_count(words) : SEAM_MAX_RANK;
    for (int step = 1; step < count; step++) {
        test_case next = *of;
        const double raised = of->request.params[param] + step;
        const double wanted = next.request.params[param] = words ? fmod(raised, count) : raised;
        if (!is_plannable(&next) || next.request.params[param] != wanted) continue;
        *of = next;
        return true;
    }
    return false;
}

static bool vary_type(test_case *of) {
    for (int step = 1; step < SEAM_TYPE_COUNT; step++) {
        test_case next = *of;
        case_main(&next)->type = (case_main(of)->type + step) % SEAM_TYPE_COUNT;
        if (!is_plannable(&next)) continue;
        *of = next;
        return true;
    }
    return false;
}

/* Changes one thing, which a cache of plans or tables may have left out of its key. */
static bool make_sibling(test_case *of, uint64_t bits) {
    const int params = signature_param_count(of->request.op);
    int choice = (int)random_scale(bits, params + 2);
    for (; choice < params; choice++) {
        if (vary_param(of, choice)) return true;
    }
    if (choice == params && vary_type(of)) return true;
    of->settings[SET_LAYOUT] = of->settings[SET_LAYOUT] ? LAYOUT_DENSE : LAYOUT_STEPPED;
    return case_repair(of);
}

bool make_first(const test_case *of, test_case *first) {
    *first = *of;
    first->settings[SET_STATE] = STATE_FRESH;
    first->settings[SET_SEED] = of->settings[SET_SEED] ^ 1;
    if (of->settings[SET_STATE] == STATE_AFTER_SIBLING) {
        return make_sibling(first, case_stream(of, STREAM_CHOICE));
    }
    first->settings[SET_FILL] = of->settings[SET_FILL] == FILL_WIDE ? FILL_POSITIVE : FILL_WIDE;
    if (setting_spec_of(of->request.op, SET_PATTERN).name) {
        first->settings[SET_PATTERN] = of->settings[SET_PATTERN] == 0;
    }
    form *main = case_main(first);
    const int axis = case_axis(of) < 0 ? main->rank - 1 : case_axis(of);
    const int64_t length = main->shape[axis];
    if (of->settings[SET_STATE] == STATE_AFTER_MANY) main->shape[axis] = (length + 1) / 2;
    if (of->settings[SET_STATE] == STATE_AFTER_LARGE) {
        main->shape[axis] = 1;
        main->shape[axis] = 2 * length + 1 + 9000 / MAX(form_count(main), 1);
    }
    return case_repair(first);
}
