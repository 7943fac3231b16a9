#include "harness/cases/case.h"

#include "harness/cases/generate/generate.h"

/* Measured on kernels in C, and on kernels and references in NumPy. */
enum { COST_OF_A_CLASSIC_CALL = 2000, COST_OF_A_DECLARED_CALL = 7000, WORK_PER_ELEMENT = 8 };

domain domain_of(const request *call) {
    const exact_hooks *hooks = call->op->hooks;
    return hooks->domain_of ? hooks->domain_of(call) : hooks->domain;
}

int case_input_axis(const test_case *test, int input) {
    const int axis = request_axis(&test->request);
    if (test->request.op->classic) return axis;
    if (axis >= 0) return request_input(&test->request, input)->has_batch ? axis : 0;
    const int along = (int)case_input_setting(test, input, SET_ALONG);
    return along ? along - 1 : test->request.inputs[input].rank - 1;
}

int64_t case_input_length(const test_case *test, int input) {
    const tensor_desc *desc = &test->request.inputs[input];
    const int axis = case_input_axis(test, input);
    return axis < 0 || axis >= desc->rank ? desc_count(desc) : desc->shape[axis];
}

int64_t case_size(const test_case *test) {
    const request *call = &test->request;
    output_spec outputs[MAX_OUTPUTS];
    int64_t size = desc_count(request_main(call));
    for (int i = 0; i < call->input_count && !call->op->classic; i++) {
        size = MAX(size, desc_count(&call->inputs[i]));
    }
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        size = MAX(size, desc_count(&outputs[i].desc));
    }
    return size;
}

int64_t case_load(const test_case *test) {
    const double work = MIN(request_work(&test->request) / WORK_PER_ELEMENT, 0x1p36);
    return MAX(case_size(test), (int64_t)work);
}

double case_cost(const test_case *test) {
    const request *call = &test->request;
    const bool is_classic = call->op->classic;
    const double calls = test->settings[SET_STATE] == STATE_AFTER_MANY ? 40
                         : test->settings[SET_STATE]                   ? 2
                                                                       : 1;
    if (is_classic) return calls * (double)(case_size(test) + COST_OF_A_CLASSIC_CALL);
    output_spec outputs[MAX_OUTPUTS];
    double cost =
        COST_OF_A_DECLARED_CALL + (request_work(call) + request_overhead(call)) / WORK_PER_ELEMENT;
    for (int i = 0; i < call->input_count; i++) cost += (double)desc_count(&call->inputs[i]);
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        cost += (double)desc_count(&outputs[i].desc);
    }
    return calls * cost;
}

bool case_has_any(const test_case *test, bool (*is_of_sort)(setting which)) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (test->settings[which] && is_of_sort(which)) return true;
    }
    return false;
}

bool case_is_far(const test_case *test) {
    for (int i = 0; i < test->request.input_count; i++) {
        if (layout_is_far(case_input_setting(test, i, SET_LAYOUT))) return true;
    }
    return false;
}

static const char *why_layout_is_invalid(const test_case *test, int input, layout chosen) {
    if (test->request.inputs[input].rank < layout_least_rank(chosen)) {
        return layout_least_rank(chosen) == 2 ? "needs rank 2" : "needs rank 1";
    }
    if (layout_is_far(chosen) && far_axis(test, input) < 0) return "needs an axis of 4 to 4200";
    return request_overwrites(&test->request, input) ? "must be dense in place" : NULL;
}

static const char *why_invalid_for_any(const test_case *test, setting which) {
    const int input = setting_input(test->request.op, which);
    output_spec outputs[MAX_OUTPUTS];
    if (input >= test->request.input_count) return "has no input to apply to";
    switch (setting_kind(which)) {
    case SET_WHERE: return case_input_setting(test, input, SET_MARK) ? NULL : "needs a mark";
    case SET_THEN:
    case SET_THEN_PATTERN:
        return case_input_setting(test, input, SET_SPLIT) ? NULL : "needs a split";
    case SET_ALONG:
        if (test->request.op->axis_param) return "follows the operation's axis";
        return test->settings[which] < test->request.inputs[input].rank
                   ? NULL
                   : "must be an axis before the last";
    case SET_LAYOUT: return why_layout_is_invalid(test, input, test->settings[which]);
    case SET_OUT_OFFSET:
        return (int)(which - SET_OUT_OFFSET) < request_outputs(&test->request, outputs)
                   ? NULL
                   : "has no output to apply to";
    default: return NULL;
    }
}

const char *case_why_invalid(const test_case *test, setting which) {
    if (test->settings[which] == 0) return NULL;
    const char *why = why_invalid_for_any(test, which);
    if (why || which >= SET_OUT_OFFSET) return why;
    const operation *op = test->request.op;
    const bool is_exact = operation_input_is_exact(op, setting_input(op, which));
    return (is_exact ? exact_why_invalid : declared_why_invalid)(test, which);
}

bool case_repair(test_case *test) {
    request *call = &test->request;
    const operation *op = call->op;
    void (*shape_other)(test_case *) = op->hooks ? op->hooks->shape_other : NULL;
    if (op->axis_index >= 0 && request_axis(call) >= call->batch_rank) {
        call->params[op->axis_index] = call->batch_rank - 1;
    }
    if (shape_other) shape_other(test);
    if (!request_repair(call)) return false;
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (test->settings[i] == 0 || case_why_invalid(test, i) == NULL) continue;
        test->settings[i] = 0;
        if (shape_other) shape_other(test);
    }
    return true;
}

bool case_is_plannable(test_case *test) {
    const exact_hooks *hooks = test->request.op->hooks;
    return case_repair(test) && (!hooks || !hooks->is_fair || hooks->is_fair(&test->request));
}
