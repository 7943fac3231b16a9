/* Completing a request, and checking that it is legal. */
#include "harness/ops/request.h"

request request_of(const operation *op) {
    request made = {.op = op, .input_count = op->signature.input_count, .out_type = DEFAULT_TYPE};
    for (int i = 0; i < MAX_TYPE_VARIABLES; i++) made.types[i] = DEFAULT_TYPE;
    for (int i = 0; i < op->signature.extent_count; i++) made.extents[i] = -1;
    return made;
}

/* Gives the group the first of its rows that agrees with the types that are set. */
static bool complete_group(request *call, const type_group *group) {
    if (group->variable_count == 1 && call->types[group->variables[0]] != DEFAULT_TYPE) {
        const int variable = group->variables[0];
        return call->op->signature.variable_types[variable] & TYPE_BIT(call->types[variable]);
    }
    for (int row = 0; row < group->row_count; row++) {
        bool agrees = true;
        for (int i = 0; i < group->variable_count; i++) {
            const seam_type set = call->types[group->variables[i]];
            agrees &= set == DEFAULT_TYPE || set == group->rows[row][i];
        }
        for (int i = 0; agrees && i < group->variable_count; i++) {
            call->types[group->variables[i]] = group->rows[row][i];
        }
        if (agrees) return true;
    }
    return false;
}

bool request_set_type(request *call, int variable, seam_type type) {
    const signature *known = &call->op->signature;
    if (!(known->variable_types[variable] & TYPE_BIT(type))) return false;
    call->types[variable] = type;
    for (const type_group *group = known->groups; group < known->groups + known->group_count;
         group++) {
        if (complete_group(call, group)) continue;
        for (int i = 0; i < group->variable_count; i++) {
            if (group->variables[i] != variable) call->types[group->variables[i]] = DEFAULT_TYPE;
        }
        complete_group(call, group);
    }
    return true;
}

static bool complete_types(request *call, GError **error) {
    const operation *op = call->op;
    for (int i = 0; i < call->input_count; i++) {
        const tensor_pattern *input = operation_input(op, i);
        const seam_type type =
            input->type_variable < 0 ? input->type : call->types[input->type_variable];
        if (type == DEFAULT_TYPE || input->types & TYPE_BIT(type)) continue;
        return set_error(error, "%s does not take %s of type %s", op->name, input->name,
                         seam_type_name(type));
    }
    for (int i = 0; i < op->signature.group_count; i++) {
        if (complete_group(call, &op->signature.groups[i])) continue;
        return set_error(error, "%s takes only the types %s", op->name, op->declared.types);
    }
    return true;
}

static bool check_batch_rank(const request *call, GError **error) {
    const operation *op = call->op;
    const tensor_pattern *main = operation_input(op, op->main_input);
    if (call->batch_rank >= op->least_batch_rank && call->batch_rank <= op->most_batch_rank) {
        return true;
    }
    if (!main->has_batch) {
        return set_error(error, "%s takes %d to %d batch axes, not %d", op->name,
                         op->least_batch_rank, op->most_batch_rank, call->batch_rank);
    }
    return set_error(error, "%s takes %s of rank %d to %d, not %d", op->name, main->name,
                     op->least_batch_rank + main->axis_count,
                     op->most_batch_rank + main->axis_count, call->batch_rank + main->axis_count);
}

static const char *why_param_is_invalid(const request *call, int param) {
    const request_rule rule = call->op->params[param].rule;
    return rule ? rule(call) : NULL;
}

static const char *why_out_type_is_invalid(const request *call) {
    if (call->out_type == DEFAULT_TYPE) return NULL;
    const request_rule rule = call->op->hooks ? call->op->hooks->out_type_rule : NULL;
    return rule ? rule(call) : "the output type is not a choice";
}

/* An output type that changes nothing is dropped, so that each call has one spelling. */
static void drop_default_out_type(request *call) {
    const seam_type chosen = call->out_type;
    if (chosen == DEFAULT_TYPE) return;
    call->out_type = DEFAULT_TYPE;
    output_spec outputs[MAX_OUTPUTS];
    int last = request_outputs(call, outputs) - 1;
    if (outputs[last].is_count) last--;
    if (outputs[last].desc.type != chosen) call->out_type = chosen;
}

static bool check_outputs(request *call, GError **error) {
    const char *why = call->op->shapes_rule ? call->op->shapes_rule(call) : NULL;
    if (why) return set_error(error, "%s: %s", call->op->name, why);
    drop_default_out_type(call);
    why = why_out_type_is_invalid(call);
    if (why) return set_error(error, "%s: %s", call->op->name, why);
    output_spec outputs[MAX_OUTPUTS];
    for (int i = request_outputs(call, outputs) - 1; i >= 0; i--) {
        if (!desc_check_size(&outputs[i].desc, error)) return false;
    }
    return true;
}

static bool check_inputs(request *call, GError **error) {
    return complete_types(call, error) && check_batch_rank(call, error) &&
           request_shape_inputs(call, error) == 0;
}

bool request_complete(request *call, GError **error) {
    const operation *op = call->op;
    /* A shape may use a parameter that has no rule, and a rule may use the shapes. */
    for (int i = 0; i < op->param_count; i++) {
        if (call->given >> i & 1) continue;
        if (op->params[i].required)
            return set_error(error, "%s needs %s=", op->name, op->params[i].name);
        if (op->params[i].rule == NULL) call->params[i] = request_default(call, i);
    }
    if (!check_inputs(call, error)) return false;
    for (int i = 0; i < op->param_count; i++) {
        if (!(call->given >> i & 1)) call->params[i] = request_default(call, i);
        const char *why = why_param_is_invalid(call, i);
        if (why) return set_error(error, "%s: %s", op->name, why);
    }
    return check_outputs(call, error);
}

bool request_repair(request *call) {
    if (!check_inputs(call, NULL)) return false;
    for (int i = 0; i < call->op->param_count; i++) {
        if (why_param_is_invalid(call, i)) {
            call->params[i] = request_default(call, i);
            if (why_param_is_invalid(call, i)) return false;
        }
        /* The output type hangs on the first parameter, and later ones hang on it. */
        if (i == 0 && why_out_type_is_invalid(call)) call->out_type = DEFAULT_TYPE;
    }
    return check_outputs(call, NULL);
}
