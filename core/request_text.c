/* A request's parameters as text and as JSON. */
#include "core/request.h"

void request_append_param(GString *text, const request *of, int param) {
    const param_spec *spec = &of->op->params[param];
    if (spec->words) {
        g_string_append(text, spec->words[(int)of->params[param]]);
    } else {
        real_append(text, of->params[param]);
    }
}

static json_t *param_to_json(const request *of, int param) {
    const param_spec *spec = &of->op->params[param];
    const double value = of->params[param];
    if (spec->kind == PARAM_WORD) return json_string_nocheck(spec->words[(int)value]);
    if (spec->kind != PARAM_REAL) return json_integer((json_int_t)request_number(of, spec->name));
    if (isnan(value)) return json_string("nan");
    if (isinf(value)) return json_string(value < 0 ? "-inf" : "inf");
    return json_real(value);
}

json_t *request_params_to_json(const request *of) {
    json_t *params = json_object();
    for (int i = 0; i < signature_param_count(of->op); i++) {
        json_object_set_new_nocheck(params, of->op->params[i].name, param_to_json(of, i));
    }
    return params;
}

bool request_params_from_json(request *of, const json_t *params, GError **error) {
    if (params && !json_is_object(params)) return set_error(error, "params must be an object");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)params, name, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        if (json_is_number(value)) real_append(text, json_number_value(value));
        if (json_is_boolean(value)) real_append(text, json_is_true(value));
        if (!request_parse_param(of, name, text->str, error)) return false;
    }
    return true;
}
