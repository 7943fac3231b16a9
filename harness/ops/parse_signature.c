/* The signature, "x: T[...,N], bias?: T[N] -> y: T[...,N]", and the types, "T: f16 f32". */
#include "harness/ops/operation.h"

static bool scan_type(scanner *in, seam_type *type) {
    const char *name = scan_name(in);
    if (name == NULL) return scan_expected(in, "a type");
    return type_parse(name, type, NULL) ||
           scan_fail_at_name(in, name, "%s is no type: choose from " ALL_TYPES, name);
}

static bool add_variable(scanner *in, signature *made, type_group *group) {
    const char *name = scan_name(in);
    if (name == NULL) return scan_expected(in, "a type variable");
    if (g_strv_contains(made->variables, name) || type_parse(name, &(seam_type){0}, NULL)) {
        return scan_fail_at_name(in, name, "the name %s is taken", name);
    }
    if (made->variable_count == MAX_TYPE_VARIABLES) {
        return scan_fail_at_name(in, name, "there can be only %d variables", MAX_TYPE_VARIABLES);
    }
    group->variables[group->variable_count++] = made->variable_count;
    made->variables[made->variable_count++] = name;
    return true;
}

static bool add_type_row(scanner *in, signature *made, type_group *group) {
    if (group->row_count == MAX_TYPE_ROWS) {
        return scan_fail(in, "there can be only %d choices", MAX_TYPE_ROWS);
    }
    seam_type *row = group->rows[group->row_count++];
    for (int i = 0; i < group->variable_count; i++) {
        if ((i > 0 && !scan_require(in, ",")) || !scan_type(in, &row[i])) return false;
        made->variable_types[group->variables[i]] |= TYPE_BIT(row[i]);
    }
    if (group->variable_count == 1) scan_symbol(in, ",");
    return true;
}

bool parse_types(operation *op, GError **error) {
    signature *made = &op->signature;
    scanner in = scanner_new("types", op->declared.types, error);
    while (!scan_is_at_end(&in)) {
        type_group group = {0};
        do {
            if (!add_variable(&in, made, &group)) return false;
        } while (scan_symbol(&in, ","));
        if (!scan_require(&in, ":")) return false;
        do {
            if (!add_type_row(&in, made, &group)) return false;
        } while (!scan_is_at_end(&in) && !scan_symbol(&in, ";"));
        made->groups[made->group_count++] = group;
    }
    return true;
}

static bool parse_element_type(scanner *in, const signature *known, tensor_pattern *made) {
    const char *name = scan_name(in);
    if (name == NULL) return scan_expected(in, "a type or a type variable");
    made->type_variable = known->variable_count - 1;
    while (made->type_variable >= 0 && strcmp(known->variables[made->type_variable], name) != 0) {
        made->type_variable--;
    }
    if (made->type_variable < 0 && !type_parse(name, &made->type, NULL)) {
        return scan_fail_at_name(in, name, "%s is neither in `types` nor one of " ALL_TYPES, name);
    }
    made->types =
        made->type_variable < 0 ? TYPE_BIT(made->type) : known->variable_types[made->type_variable];
    return true;
}

static bool parse_axis(scanner *in, operation *op, bool is_input, tensor_pattern *made) {
    if (scan_is_at(in, "...")) {
        if (made->axis_count || made->has_batch) return scan_fail(in, "... must be the first axis");
        if (!is_input && !op->signature.has_batch) return scan_fail(in, "no input has ...");
        op->signature.has_batch = made->has_batch = scan_symbol(in, "...");
        if (op->axis_param == NULL || !scan_symbol(in, "@")) return true;
        made->on_axis = expression_parse(in, op, true);
        return made->on_axis != NULL;
    }
    if (made->axis_count == MAX_RANK) return scan_fail(in, "the rank is at most %d", MAX_RANK);
    if (scan_is_at(in, "<=")) {
        if (is_input) return scan_fail(in, "only an output can have <=");
        if (made->cut_axis >= 0) return scan_fail(in, "only one axis can have <=");
        op->signature.has_count = scan_symbol(in, "<=");
        made->cut_axis = made->axis_count;
    }
    made->axes[made->axis_count] = expression_parse(in, op, true);
    return made->axes[made->axis_count++] != NULL;
}

static bool parse_shape(scanner *in, operation *op, bool is_input, tensor_pattern *made) {
    if (!scan_require(in, "[")) return false;
    if (scan_symbol(in, "]")) return true;
    made->is_free = op->classic && scan_symbol(in, "*");
    do {
        if (!made->is_free && !parse_axis(in, op, is_input, made)) return false;
    } while (scan_symbol(in, ","));
    return scan_symbol(in, "]") || scan_expected(in, "',' or ']'");
}

static bool parse_tensor(scanner *in, operation *op, bool is_input) {
    signature *known = &op->signature;
    tensor_pattern *all = is_input ? known->inputs : known->outputs;
    int *count = is_input ? &known->input_count : &known->output_count;
    const int most = is_input ? MAX_INPUTS : MAX_DECLARED_OUTPUTS;
    tensor_pattern made = {.name = scan_name(in), .cut_axis = -1};
    if (made.name == NULL) return scan_expected(in, is_input ? "an input" : "an output");
    if (*count == most) {
        return scan_fail_at_name(in, made.name, "there can be only %d %s", most,
                                 is_input ? "inputs" : "outputs");
    }
    for (int i = 0; i < *count; i++) {
        if (all[i].name == made.name) return scan_fail_at_name(in, made.name, "the name is taken");
    }
    made.is_optional = is_input && scan_symbol(in, "?");
    if (made.is_optional && *count == 0) {
        return scan_fail_at_name(in, made.name, "the first input cannot be optional");
    }
    if (is_input && !made.is_optional && known->least_input_count++ < *count) {
        return scan_fail_at_name(in, made.name, "optional inputs must come last");
    }
    if (!scan_require(in, ":") || !parse_element_type(in, known, &made) ||
        !parse_shape(in, op, is_input, &made)) {
        return false;
    }
    all[(*count)++] = made;
    return true;
}

bool parse_signature(operation *op, GError **error) {
    scanner in = scanner_new("signature", op->declared.signature, error);
    do {
        if (!parse_tensor(&in, op, true)) return false;
    } while (scan_symbol(&in, ","));
    if (!scan_symbol(&in, "->")) return scan_expected(&in, "',' or '->'");
    do {
        if (!parse_tensor(&in, op, false)) return false;
    } while (scan_symbol(&in, ","));
    return scan_is_at_end(&in) || scan_expected(&in, "',' or the end");
}

bool parse_variant(operation *op, GError **error) {
    if (op->variant.input == NULL) return true;
    signature *known = &op->signature;
    scanner in = scanner_new("variant", op->variant.input, error);
    tensor_pattern *made = &known->variant;
    *made = (tensor_pattern){.name = scan_name(&in), .cut_axis = -1};
    for (int i = 0; i < known->input_count; i++) {
        if (known->inputs[i].name == made->name) made->values = known->inputs[i].values;
    }
    return scan_require(&in, ":") && parse_element_type(&in, known, made) &&
           parse_shape(&in, op, true, made);
}
