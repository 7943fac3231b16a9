#include "core/request.h"

request request_of(const signature *op) { return (request){.op = op, .out_type = DEFAULT_TYPE}; }

static bool unknown_param(const signature *op, const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int i = 0; i < signature_param_count(op); i++) {
        g_string_append_printf(names, "%s%s", i ? ", " : "", op->params[i].name);
    }
    return set_error(error, "%s has no parameter '%s': it takes %s", op->name, name,
                     names->len ? names->str : "none");
}

bool request_parse_param(request *of, const char *name, const char *text, GError **error) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const int index = signature_find_param(of->op, lower);
    if (index < 0) return unknown_param(of->op, name, error);
    if (of->given >> index & 1) return set_error(error, "%s is given twice", lower);
    const param_spec *spec = &of->op->params[index];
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
    request_set(of, spec->name, value);
    return true;
}

void request_set(request *of, const char *name, double value) {
    const int index = signature_find_param(of->op, name);
    g_assert(index >= 0);
    of->params[index] = value;
    of->given |= 1u << index;
}

static const char *param_objection(const request *of, int param) {
    const request_rule rule = of->op->params[param].rule;
    return rule ? rule(of) : NULL;
}

double request_default(const request *of, int param) {
    const param_spec *spec = &of->op->params[param];
    if (spec->words == NULL || spec->rule == NULL) return 0;
    request trial = *of;
    for (int word = 0; spec->words[word]; word++) {
        trial.params[param] = word;
        if (spec->rule(&trial) == NULL) return word;
    }
    return 0;
}

static bool check_input(const request *of, int index, GError **error) {
    const input_spec *spec = &of->op->inputs[index];
    const form *input = &of->inputs[index];
    if (!(spec->types & TYPE_BIT(input->type))) {
        return set_error(error, "%s does not take %s of type %s", of->op->name, spec->name,
                         seam_type_name(input->type));
    }
    if (input->rank < spec->least_rank || input->rank > spec->most_rank) {
        return set_error(error, "%s takes %s of rank %d to %d, not %d", of->op->name, spec->name,
                         spec->least_rank, spec->most_rank, input->rank);
    }
    return form_check_size(input, error);
}

static bool check_inputs(const request *of, GError **error) {
    const int most = signature_input_count(of->op);
    const int least = most - of->op->inputs[most - 1].optional;
    if (of->input_count < least || of->input_count > most) {
        return set_error(error, "%s takes %s%d input%s, not %d", of->op->name,
                         least < most ? "1 or " : "", most, most > 1 ? "s" : "", of->input_count);
    }
    for (int i = 0; i < of->input_count; i++) {
        if (!check_input(of, i, error)) return false;
    }
    return true;
}

static const char *out_type_objection(const request *of) {
    if (of->out_type == DEFAULT_TYPE) return NULL;
    return of->op->out_type_rule ? of->op->out_type_rule(of) : "the output type is not a choice";
}

/* An output type that changes nothing is dropped, so that each call has one spelling. */
static void drop_default_out_type(request *of) {
    if (of->out_type == DEFAULT_TYPE) return;
    request plain = *of;
    plain.out_type = DEFAULT_TYPE;
    output_spec outputs[MAX_OUTPUTS];
    int last = request_outputs(&plain, outputs) - 1;
    if (outputs[last].is_count) last--;
    if (outputs[last].form.type == of->out_type) of->out_type = DEFAULT_TYPE;
}

static bool check_outputs(request *of, GError **error) {
    const char *objection = of->op->shapes_rule ? of->op->shapes_rule(of) : NULL;
    if (objection) return set_error(error, "%s: %s", of->op->name, objection);
    drop_default_out_type(of);
    objection = out_type_objection(of);
    if (objection) return set_error(error, "%s: %s", of->op->name, objection);
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(of, outputs) - 1; i >= 0; i--) {
        if (!form_check_size(&outputs[i].form, error)) return false;
    }
    return true;
}

bool request_complete(request *of, GError **error) {
    if (!check_inputs(of, error)) return false;
    for (int i = 0; i < signature_param_count(of->op); i++) {
        const param_spec *spec = &of->op->params[i];
        if (!(of->given >> i & 1)) {
            if (spec->required) return set_error(error, "%s needs %s=", of->op->name, spec->name);
            of->params[i] = request_default(of, i);
        }
        const char *objection = param_objection(of, i);
        if (objection) return set_error(error, "%s: %s", of->op->name, objection);
    }
    return check_outputs(of, error);
}

bool request_repair(request *of) {
    if (!check_inputs(of, NULL)) return false;
    for (int i = 0; i < signature_param_count(of->op); i++) {
        if (param_objection(of, i)) of->params[i] = request_default(of, i);
        if (param_objection(of, i)) return false;
        /* The output type hangs on the first parameter, and later ones hang on it. */
        if (i == 0 && out_type_objection(of)) of->out_type = DEFAULT_TYPE;
    }
    return check_outputs(of, NULL);
}

double request_number(const request *of, const char *name) {
    const int index = signature_find_param(of->op, name);
    if (index < 0) return 0;
    const param_spec *spec = &of->op->params[index];
    if (spec->kind != PARAM_CHOICE) return of->params[index];
    return g_ascii_digit_value(spec->words[(int)of->params[index]][0]);
}

bool request_is(const request *of, const char *name, const char *word) {
    const int index = signature_find_param(of->op, name);
    return index >= 0 && strcmp(of->op->params[index].words[(int)of->params[index]], word) == 0;
}

const form *request_main(const request *of) { return &of->inputs[of->op->main_input]; }

int request_outputs(const request *of, output_spec outputs[MAX_OUTPUTS]) {
    return of->op->outputs(of, outputs);
}

bool request_overwrites(const request *of, int input) {
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(of, outputs) - 1; i >= 0; i--) {
        if (outputs[i].is_in_place && outputs[i].over_input == input) return true;
    }
    return false;
}
