/* Which rule judges an operation that declares itself: its own `accept`, equality, or the
 * allowance. */
#include "harness/cases/judge/allowance.h"
#include "harness/cases/judge/independence.h"
#include "harness/cases/judge/judge.h"

/* Whether every partial sum of products is an integer that an f32 holds. */
static bool has_small_integers(const request *call, const wide_call *wide) {
    double product = 1, largest = 1;
    for (int i = 0; i < call->op->param_count; i++) {
        if (call->params[i] != floor(call->params[i])) return false;
    }
    for (int input = 0; input < call->input_count; input++) {
        const line parts = tensor_parts(&wide->inputs[input]);
        const value_kind kind = operation_input(call->op, input)->values.kind;
        double most = 1;
        for (int64_t i = 0; i < parts.length && kind <= VALUES_RANGE; i++) {
            const double value = (double)number_to_wide(parts.type, line_get(parts, i));
            if (value != floor(value)) return false;
            most = MAX(most, fabs(value));
        }
        product *= most;
        largest = MAX(largest, most);
    }
    const int digits = call->op->operand_digits ? call->op->operand_digits(call) : 0;
    if (digits && largest > ldexp(1, digits)) return false;
    return 2 * MAX(product, largest * largest) * terms_per_output(call) <= 0x1p24;
}

static void make_positive(const tensor *wide) {
    const line parts = tensor_parts(wide);
    for (int64_t i = 0; i < parts.length; i++) {
        const double value = (double)number_to_wide(parts.type, line_get(parts, i));
        if (value < 0 && type_holds(parts.type, -value))
            line_set(parts, i, number_from_real(parts.type, -value));
    }
}

/* A definition's products may have more factors than it has inputs, as a sum of cubes does. Its
 * results for the inputs' magnitudes, where nothing cancels, bound such sums. */
static bool has_small_sums(const experiment *data) {
    const request *call = &data->request;
    g_auto(wide_call) positive = {0};
    g_auto(verdict) unused = {0};
    if (!wide_call_init(&positive, call, data->inputs, &unused)) return false;
    for (int input = 0; input < call->input_count; input++) {
        if (operation_input(call->op, input)->values.kind <= VALUES_RANGE)
            make_positive(&positive.inputs[input]);
    }
    if (!reference_evaluate(call, &positive, &unused)) return false;
    for (int output = 0; output < call->op->signature.output_count; output++) {
        const line parts = tensor_parts(&positive.outputs[output]);
        for (int64_t i = 0; i < parts.length && !seam_is_integer(parts.type); i++) {
            if (fabs(line_get(parts, i).real) > 0x1p24) return false;
        }
    }
    return true;
}

static bool is_exact(const experiment *data, const wide_call *wide) {
    const operation *op = data->request.op;
    if (op->signature.exact != EXACT_INTEGERS) return op->signature.exact == EXACT_BITS;
    return has_small_integers(&data->request, wide) && (op->is_builtin || has_small_sums(data));
}

static bool may_hold_negative_zero(const signature *known) {
    for (int input = 0; input < known->input_count; input++) {
        const value_spec *values = &known->inputs[input].values;
        for (int i = 0; i < values->special_count; i++) {
            if (values->specials[i] == 0 && signbit(values->specials[i])) return true;
        }
    }
    return false;
}

/* A NaN's bits do not survive the reference's f64, and a zero has a sign only on request. */
static void accept_same_values(const experiment *data, const launched *result) {
    const signature *known = &data->request.op->signature;
    const bool zeros_differ = may_hold_negative_zero(known);
    for (int output = 0; output < known->output_count; output++) {
        const line got = tensor_parts(&result->outputs[output]);
        const line wanted = tensor_parts(&data->expected[output]);
        for (int64_t i = 0; i < got.length && !seam_is_integer(got.type); i++) {
            const number x = line_get(got, i);
            if (number_is_same(x, line_get(wanted, i)) && (x.real != 0 || !zeros_differ))
                line_move(wanted, i, got, i);
        }
    }
}

static bool is_all_zeros(const wide_call *wide) {
    for (int output = 0; output < MAX_OUTPUTS && wide->outputs[output].data; output++) {
        const line parts = tensor_parts(&wide->outputs[output]);
        for (int64_t i = 0; i < parts.length; i++) {
            if (!number_is_zero(line_get(parts, i))) return false;
        }
    }
    return true;
}

bool declared_is_right(const experiment *data, const launched *result, verdict *outcome) {
    const request *call = &data->request;
    g_auto(wide_call) own = {0};
    const wide_call *truth = data->wide.inputs[0].data ? &data->wide : &own;
    if (truth == &own && !(wide_call_init(&own, call, data->inputs, outcome) &&
                           reference_evaluate(call, &own, outcome))) {
        return false;
    }
    if (call->op->has_accept) return reference_accepts(call, truth, result->outputs, outcome);
    if (!is_exact(data, truth)) return is_within_allowance(data, truth, result, outcome);
    if (!outputs_match(call, result, data->expected, 0, NULL)) accept_same_values(data, result);
    if (!outputs_match(call, result, data->expected, 0, outcome)) return false;
    outcome->is_weak = is_all_zeros(truth);
    return true;
}
