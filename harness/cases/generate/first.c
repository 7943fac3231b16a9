/* The call that runs just before a case, to leave stale state behind. */
#include "harness/cases/generate/generate.h"

#include "harness/cases/dimension.h"

/* Moves a parameter on to its next legal word, or up a little. False if there is no such value. */
static bool vary_param(test_case *test, int param) {
    const param_spec *spec = &test->request.op->params[param];
    const int count = spec->words ? spec->level_count : SEAM_MAX_RANK;
    for (int step = 1; step < count; step++) {
        test_case next = *test;
        const double wanted = next.request.params[param] =
            spec->words ? spec->levels[(request_level(&test->request, param) + step) % count]
                        : test->request.params[param] + step;
        if (!case_is_plannable(&next) || next.request.params[param] != wanted) continue;
        *test = next;
        return true;
    }
    return false;
}

static bool vary_type(test_case *test) {
    const int variable =
        operation_input(test->request.op, test->request.op->main_input)->type_variable;
    for (int step = 1; step < SEAM_TYPE_COUNT && variable >= 0; step++) {
        test_case next = *test;
        const seam_type type = (case_main(test)->type + step) % SEAM_TYPE_COUNT;
        if (!request_set_type(&next.request, variable, type) || !case_is_plannable(&next)) continue;
        *test = next;
        return true;
    }
    return false;
}

/* Changes one thing, which a cache of plans or tables may have left out of its key. */
static bool make_sibling(test_case *test, uint64_t bits) {
    const int params = test->request.op->param_count;
    int choice = (int)random_scale(bits, params + 2);
    for (; choice < params; choice++) {
        if (vary_param(test, choice)) return true;
    }
    if (choice == params && vary_type(test)) return true;
    test->settings[SET_LAYOUT] = test->settings[SET_LAYOUT] ? LAYOUT_DENSE : LAYOUT_STEPPED;
    return case_repair(test);
}

/* The axis that a classic operation works along, and otherwise the longest dimension. */
static int varied_dimension(const test_case *test) {
    if (test->request.op->classic)
        return case_axis(test) < 0 ? test->request.batch_rank - 1 : case_axis(test);
    int longest = 0;
    for (int each = 1; each < FIRST_PARAM_DIMENSION; each++) {
        if (dimension_get(test, each) > dimension_get(test, longest)) longest = each;
    }
    return longest;
}

static bool resize_first(test_case *first, history state) {
    const int varied = varied_dimension(first);
    const int64_t length = dimension_get(first, varied);
    if (length < 0 || state == STATE_AFTER_OTHER) return true;
    if (state == STATE_AFTER_MANY) {
        dimension_set(first, varied, (length + 1) / 2);
    } else if (first->request.op->classic) {
        int64_t others = 1;
        for (int axis = 0; axis < first->request.batch_rank; axis++)
            others *= axis == varied ? 1 : dimension_get(first, axis);
        dimension_set(first, varied, 2 * length + 1 + 9000 / MAX(others, 1));
    } else {
        dimension_set(first, varied, 2 * length); /* which keeps most preconditions */
    }
    return first->request.op->classic || dimensions_reconcile(first, varied);
}

bool make_first(const test_case *test, test_case *first) {
    *first = *test;
    first->settings[SET_STATE] = STATE_FRESH;
    first->settings[SET_SEED] = test->settings[SET_SEED] ^ 1;
    if (test->settings[SET_STATE] == STATE_AFTER_SIBLING) {
        return make_sibling(first, case_stream(test, STREAM_CHOICE));
    }
    if (test->request.op->hooks) {
        first->settings[SET_FILL] =
            test->settings[SET_FILL] == FILL_WIDE ? FILL_POSITIVE : FILL_WIDE;
    } else {
        first->settings[SET_FILL] = test->settings[SET_FILL] ? DECLARED_RANDOM : DECLARED_LARGE;
    }
    if (test->request.op->classic && test->request.op->settings[SET_PATTERN].name) {
        first->settings[SET_PATTERN] = test->settings[SET_PATTERN] == 0;
    }
    return resize_first(first, test->settings[SET_STATE]) && case_repair(first);
}
