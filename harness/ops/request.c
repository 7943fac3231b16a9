#include "harness/ops/request.h"

request request_of(const operation *op) { return (request){.op = op, .out_type = DEFAULT_TYPE}; }

static bool unknown_param(const operation *op, const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < operation_param_count(op); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", op->params[i].name);
    }
    return set_error(error, "%s has no parameter '%s': it takes %s", op->name, name,
                     names->len ? names->str : "none");
}

bool request_parse_param(request *call, const char *name, const char *text, GError **error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const int index = operation_find_param(call->op, lower);
    if (index < 0) return unknown_param(call->op, name, error);
    if (call->given >> index & 1) return set_error(error, "%s is given twice", lower);
    const param_spec *spec = &call->op->params[index];
    double value = 0;
    if (spec->kind == PARAM_REAL) {
        if (!real_parse(spec->name, text, &value, error)) return false;
    } else if (spec->kind == PARAM_INTEGER) {
        int64_t integer = 0;
        if (!integer_parse(spec->name, text, 0, INT32_MAX, &integer, error)) return false;
        value = (double)integer;
    } else {
        int word = 0;
        if (!word_parse(spec->name, spec->words, text, &word, error)) return false;
        value = word;
    }
    request_set(call, spec->name, value);
    return true;
}

void request_set(request *call, const char *name, double value) {
    const int index = operation_find_param(call->op, name);
    g_assert(index >= 0);
    call->params[index] = value;
    call->given |= 1u << index;
}

static const char *param_why_invalid(const request *call, int param) {
    const request_rule rule = call->op->params[param].rule;
    return rule ? rule(call) : NULL;
}

double request_default(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    if (spec->words == NULL || spec->rule == NULL) return 0;
    request trial = *call;
    for (int word = 0; spec->words[word]; word++) {
        trial.params[param] = word;
        if (spec->rule(&trial) == NULL) return word;
    }
    return 0;
}

static bool check_input(const request *call, int index, GError **error) {
    const input_spec *spec = &call->op->inputs[index];
    const tensor_desc *input = &call->inputs[index];
    if (!(spec->types & TYPE_BIT(input->type))) {
        return set_error(error, "%s does not take %s of type %s", call->op->name, spec->name,
                         seam_type_name(input->type));
    }
    if (input->rank < spec->least_rank || input->rank > spec->most_rank) {
        return set_error(error, "%s takes %s of rank %d to %d, not %d", call->op->name, spec->name,
                         spec->least_rank, spec->most_rank, input->rank);
    }
    return desc_check_size(input, error);
}

static bool check_inputs(const request *call, GError **error) {
    const int most = operation_input_count(call->op);
    const int least = most - call->op->inputs[most - 1].optional;
    if (call->input_count < least || call->input_count > most) {
        return set_error(error, "%s takes %s%d input%s, not %d", call->op->name,
                         least < most ? "1 or " : "", most, most > 1 ? "s" : "", call->input_count);
    }
    for (int i = 0; i < call->input_count; i++) {
        if (!check_input(call, i, error)) return false;
    }
    return true;
}

static const char *out_type_why_invalid(const request *call) {
    if (call->out_type == DEFAULT_TYPE) return NULL;
    return call->op->out_type_rule ? call->op->out_type_rule(call)
                                   : "the output type is not a choice";
}

/* An output type that changes nothing is dropped, so that each call has one spelling. */
static void drop_default_out_type(request *call) {
    if (call->out_type == DEFAULT_TYPE) return;
    request plain = *call;
    plain.out_type = DEFAULT_TYPE;
    output_spec outputs[MAX_OUTPUTS];
    int last = request_outputs(&plain, outputs) - 1;
    if (outputs[last].is_count) last--;
    if (outputs[last].desc.type == call->out_type) call->out_type = DEFAULT_TYPE;
}

static bool check_outputs(request *call, GError **error) {
    const char *why_invalid = call->op->shapes_rule ? call->op->shapes_rule(call) : NULL;
    if (why_invalid) return set_error(error, "%s: %s", call->op->name, why_invalid);
    drop_default_out_type(call);
    why_invalid = out_type_why_invalid(call);
    if (why_invalid) return set_error(error, "%s: %s", call->op->name, why_invalid);
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        if (!desc_check_size(&outputs[i].desc, error)) return false;
    }
    return true;
}

bool request_complete(request *call, GError **error) {
    if (!check_inputs(call, error)) return false;
    for (int i = 0; i < operation_param_count(call->op); i++) {
        const param_spec *spec = &call->op->params[i];
        if (!(call->given >> i & 1)) {
            if (spec->required) return set_error(error, "%s needs %s=", call->op->name, spec->name);
            call->params[i] = request_default(call, i);
        }
        const char *why_invalid = param_why_invalid(call, i);
        if (why_invalid) return set_error(error, "%s: %s", call->op->name, why_invalid);
    }
    return check_outputs(call, error);
}

bool request_repair(request *call) {
    if (!check_inputs(call, NULL)) return false;
    for (int i = 0; i < operation_param_count(call->op); i++) {
        if (param_why_invalid(call, i)) call->params[i] = request_default(call, i);
        if (param_why_invalid(call, i)) return false;
        /* The output type hangs on the first parameter, and later ones hang on it. */
        if (i == 0 && out_type_why_invalid(call)) call->out_type = DEFAULT_TYPE;
    }
    return check_outputs(call, NULL);
}

double request_number(const request *call, const char *name) {
    const int index = operation_find_param(call->op, name);
    if (index < 0) return 0;
    const param_spec *spec = &call->op->params[index];
    if (spec->kind != PARAM_CHOICE) return call->params[index];
    return g_ascii_digit_value(spec->words[(int)call->params[index]][0]);
}

bool request_is(const request *call, const char *name, const char *word) {
    const int index = operation_find_param(call->op, name);
    return index >= 0 && strcmp(call->op->params[index].words[(int)call->params[index]], word) == 0;
}

const tensor_desc *request_main(const request *call) { return &call->inputs[call->op->main_input]; }

int request_outputs(const request *call, output_spec outputs[MAX_OUTPUTS]) {
    return call->op->outputs(call, outputs);
}

bool request_overwrites(const request *call, int input) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        if (outputs[i].is_in_place && outputs[i].over_input == input) return true;
    }
    return false;
}
