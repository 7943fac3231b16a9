/* The inputs of a classic operation: its main input from the settings, and the rest by its hooks.
 */
#include "harness/cases/generate/generate.h"

/* These are exact only among their own kind. */
static bool is_fill_alone(fill chosen) {
    return chosen == FILL_SCALED || chosen == FILL_ROUNDED || chosen == FILL_DISTANT ||
           chosen == FILL_SUBNORMAL || chosen == FILL_LANDMARKS;
}

static test_case second_regime(const test_case *test) {
    test_case second = *test;
    second.settings[SET_FILL] = test->settings[SET_THEN];
    if (test->request.op->settings[SET_THEN_PATTERN].name)
        second.settings[SET_PATTERN] = test->settings[SET_THEN_PATTERN];
    return second;
}

static const char *why_invalid_for_classics(const test_case *test, setting which) {
    const request *call = &test->request;
    const int64_t chosen = test->settings[which];
    const bool is_integer = seam_is_integer(request_main(call)->type);
    if (which == SET_FILL) {
        const bool is_for_floats =
            chosen == FILL_ROUNDED || chosen == FILL_DISTANT || chosen == FILL_SUBNORMAL;
        return is_for_floats && is_integer ? "is for floats" : NULL;
    }
    if (which == SET_MARK) {
        if (chosen == MARK_SPECIAL) return "is for an input with declared values";
        if (mark_is_for_floats(chosen) && is_integer) return "is for floats";
        const bool takes_nan = !call->op->classic->takes_nan || call->op->classic->takes_nan(call);
        return mark_has_nan(chosen) && !takes_nan ? "breaks nan=none" : NULL;
    }
    if (which == SET_SPLIT)
        return is_fill_alone(test->settings[SET_FILL]) ? "would not be exact with that fill" : NULL;
    if (which != SET_THEN) return NULL;
    const test_case second = second_regime(test);
    return is_fill_alone(chosen) ? "would not be exact" : classic_why_invalid(&second, SET_FILL);
}

const char *classic_why_invalid(const test_case *test, setting which) {
    const classic_hooks *hooks = test->request.op->classic;
    const char *why = why_invalid_for_classics(test, which);
    return why || !hooks->why_invalid ? why : hooks->why_invalid(test, (int)which);
}

bool classic_generate(const test_case *test, const tensor *inputs) {
    const classic_hooks *hooks = test->request.op->classic;
    const int main = test->request.op->main_input;
    void (*fill_main)(const test_case *, const tensor *) = hooks->fill ? hooks->fill : fill_tensor;
    fill_main(test, &inputs[main]);
    if (test->settings[SET_SPLIT]) {
        const test_case second = second_regime(test);
        g_auto(tensor) after = {0};
        if (!tensor_allocate(&after, &inputs[main].desc)) return false;
        fill_main(&second, &after);
        splice_regimes(test, main, &inputs[main], &after);
    }
    mark_tensor(test, &inputs[main]);
    broadcast_input(test, main, &inputs[main]);
    if (hooks->finish) hooks->finish(test, inputs);
    return true;
}
