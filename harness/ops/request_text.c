/* A request's parameters as text and as JSON. */
#include "harness/ops/request.h"

void request_append_param(GString *text, const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    if (spec->words) {
        g_string_append(text, spec->words[(int)call->params[param]]);
    } else {
        real_append(text, call->params[param]);
    }
}

static json_t *param_to_json(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    const double value = call->params[param];
    if (spec->kind == PARAM_WORD) return json_string_nocheck(spec->words[(int)value]);
    if (spec->kind != PARAM_REAL) return json_integer((json_int_t)request_number(call, spec->name));
    if (isnan(value)) return json_string("nan");
    if (isinf(value)) return json_string(value < 0 ? "-inf" : "inf");
    return json_real(value);
}

json_t *request_params_to_json(const request *call) {
    json_t *params = json_object();
    for (int i = 0; i < operation_param_count(call->op); i++) {
        json_object_set_new_nocheck(params, call->op->params[i].name, param_to_json(call, i));
    }
    return params;
}

bool request_params_from_json(request *call, const json_t *params, GError **error) {
    if (params && !json_is_object(params)) return set_error(error, "params must be an object");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)params, name, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        if (json_is_number(value)) real_append(text, json_number_value(value));
        if (json_is_boolean(value)) real_append(text, json_is_true(value));
        if (!request_parse_param(call, name, text->str, error)) return false;
    }
    return true;
}
