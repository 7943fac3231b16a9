/* The inputs of an exact operation that may hold any bits. A classic operation has settings for its
 * main input alone, and its hooks fill the other. */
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

static const char *why_invalid_for_any(const test_case *test, setting which) {
    const request *call = &test->request;
    const int64_t chosen = test->settings[which];
    const bool is_integer = seam_is_integer(request_main(call)->type);
    if (which == SET_FILL) {
        if (chosen == FILL_LANDMARKS && !call->op->classic)
            return "is for the first eleven operations";
        const bool is_for_floats =
            chosen == FILL_ROUNDED || chosen == FILL_DISTANT || chosen == FILL_SUBNORMAL;
        return is_for_floats && is_integer ? "is for floats" : NULL;
    }
    if (which == SET_MARK) {
        if (chosen == MARK_SPECIAL) return "is for an input with declared values";
        if (mark_is_for_floats(chosen) && is_integer) return "is for floats";
        const bool takes_nan = !call->op->hooks->takes_nan || call->op->hooks->takes_nan(call);
        return mark_has_nan(chosen) && !takes_nan ? "breaks nan=none" : NULL;
    }
    if (which == SET_SPLIT)
        return is_fill_alone(test->settings[SET_FILL]) ? "would not be exact with that fill" : NULL;
    if (which != SET_THEN) return NULL;
    const test_case second = second_regime(test);
    return is_fill_alone(chosen) ? "would not be exact" : exact_why_invalid(&second, SET_FILL);
}

/* The case as it would be if this input were the main one. */
static test_case seen_from(const test_case *test, int input) {
    const operation *op = test->request.op;
    test_case seen = *test;
    seen.request.inputs[op->main_input] = test->request.inputs[input];
    memcpy(seen.settings, &test->settings[input_setting(op, input, 0)],
           SETTINGS_PER_INPUT * sizeof *seen.settings);
    seen.settings[SET_SEED] = (int64_t)(input_stream(test, input, STREAM_FILL) >> 1);
    return seen;
}

const char *exact_why_invalid(const test_case *test, setting which) {
    const exact_hooks *hooks = test->request.op->hooks;
    if (which >= SETTINGS_PER_INPUT && !test->request.op->classic) {
        const test_case seen = seen_from(test, setting_input(test->request.op, which));
        return exact_why_invalid(&seen, setting_kind(which));
    }
    const char *why = why_invalid_for_any(test, which);
    return why || !hooks->why_invalid ? why : hooks->why_invalid(test, (int)which);
}

static bool generate_main(const test_case *test, const tensor *main) {
    const operation *op = test->request.op;
    void (*fill_main)(const test_case *, const tensor *) =
        op->hooks->fill ? op->hooks->fill : fill_tensor;
    fill_main(test, main);
    if (test->settings[SET_SPLIT]) {
        const test_case second = second_regime(test);
        g_auto(tensor) after = {0};
        if (!tensor_allocate(&after, &main->desc)) return false;
        fill_main(&second, &after);
        splice_regimes(test, op->main_input, main, &after);
    }
    mark_tensor(test, main);
    broadcast_input(test, op->main_input, main);
    return true;
}

bool exact_generate(const test_case *test, const tensor *inputs) {
    const operation *op = test->request.op;
    if (!generate_main(test, &inputs[op->main_input])) return false;
    for (int i = 0; i < test->request.input_count && !op->classic; i++) {
        if (i == op->main_input || !operation_input_is_exact(op, i)) continue;
        const test_case seen = seen_from(test, i);
        if (!generate_main(&seen, &inputs[i])) return false;
    }
    if (op->hooks->finish) op->hooks->finish(test, inputs);
    return true;
}
