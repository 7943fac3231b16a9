/* A request's parameters: their defaults, and their values as text and as JSON. */
#include "harness/ops/request.h"

#include <inttypes.h>

#define EXACT_INTEGERS_END (INT64_C(1) << 53)

void request_set(request *call, const char *name, double value) {
    const int index = operation_find_param(call->op, name);
    g_assert(index >= 0);
    call->params[index] = value;
    call->given |= 1u << index;
}

double request_default(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    if (spec->words == NULL &&
        (spec->rule == NULL || spec->kind != PARAM_INTEGER || spec->required))
        return 0;
    if (spec->rule == NULL) return spec->levels[0];
    request varied = *call;
    if (spec->words == NULL) { /* an axis, which another may have taken */
        varied.params[param] = 0;
        return spec->rule(&varied) != NULL && call->batch_rank > 1;
    }
    for (int level = 0; level < spec->level_count; level++) {
        varied.params[param] = spec->levels[level];
        if (spec->rule(&varied) == NULL) return spec->levels[level];
    }
    return spec->levels[0];
}

int request_level(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    int level = spec->level_count - 1;
    while (level >= 0 && spec->levels[level] != call->params[param]) level--;
    return level;
}

double request_number(const request *call, const char *name) {
    const int index = operation_find_param(call->op, name);
    return index < 0 ? 0 : call->params[index];
}

bool request_is(const request *call, const char *name, const char *word) {
    const int index = operation_find_param(call->op, name);
    return index >= 0 && strcmp(call->op->params[index].words[(int)call->params[index]], word) == 0;
}

static bool parse_value(const param_spec *spec, const char *text, double *value, GError **error) {
    int level = spec->words ? word_find(spec->words, text) : -1;
    if (level < 0 && spec->words && !spec->takes_unlisted &&
        !word_parse(spec->name, spec->words, text, &level, error)) {
        return false;
    }
    if (level >= 0) {
        *value = spec->levels[level];
        return true;
    }
    if (spec->kind == PARAM_REAL) return real_parse(spec->name, text, value, error);
    if (spec->kind == PARAM_BOOLEAN) {
        if (!word_parse(spec->name, WORDS("0", "1", "false", "true"), text, &level, error))
            return false;
        *value = level % 2;
        return true;
    }
    const bool is_declared = spec->takes_unlisted || spec->least;
    int64_t integer = 0;
    if (!integer_parse(spec->name, text, is_declared ? -EXACT_INTEGERS_END : 0,
                       is_declared ? EXACT_INTEGERS_END : INT32_MAX, &integer, error)) {
        return false;
    }
    *value = (double)integer;
    return true;
}

bool request_parse_param(request *call, const char *name, const char *text, GError **error) {
    const operation *op = call->op;
    const char *names[MAX_PARAMS + MAX_EXTENTS + 1] = {NULL};
    for (int i = 0; i < op->param_count; i++) names[i] = op->params[i].name;
    for (int i = 0; i < op->signature.extent_count; i++)
        names[op->param_count + i] = op->signature.extents[i];
    const int index = word_find_exact_first(names, name), extent = index - op->param_count;
    if (index < 0) {
        g_autofree char *known = g_strjoinv(", ", (char **)names);
        return set_error(error, "%s has no parameter '%s': it takes %s", op->name, name,
                         *known ? known : "none");
    }
    if (extent >= 0 ? call->extents[extent] >= 0 : call->given >> index & 1) {
        return set_error(error, "%s is given twice", names[index]);
    }
    if (extent >= 0) {
        return integer_parse(names[index], text, 0, INT64_C(1) << 40, &call->extents[extent],
                             error);
    }
    call->given |= 1u << index;
    return parse_value(&op->params[index], text, &call->params[index], error);
}

void request_append_param(GString *text, const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    if (spec->kind == PARAM_WORD) {
        g_string_append(text, spec->words[(int)call->params[param]]);
    } else if (spec->kind == PARAM_REAL) {
        real_append(text, call->params[param]);
    } else {
        integer_append(text, (int64_t)call->params[param]);
    }
}

static json_t *param_to_json(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    const double value = call->params[param];
    if (spec->kind == PARAM_WORD) return json_string_nocheck(spec->words[(int)value]);
    if (spec->kind != PARAM_REAL) return json_integer((json_int_t)value);
    if (isnan(value)) return json_string("nan");
    if (isinf(value)) return json_string(value < 0 ? "-inf" : "inf");
    return json_real(value);
}

json_t *request_params_to_json(const request *call) {
    json_t *params = json_object();
    for (int i = 0; i < call->op->param_count; i++) {
        json_object_set_new_nocheck(params, call->op->params[i].name, param_to_json(call, i));
    }
    return params;
}

json_t *request_extents_to_json(const request *call) {
    const signature *known = &call->op->signature;
    json_t *extents = known->extent_count ? json_object() : NULL;
    for (int i = 0; i < known->extent_count; i++) {
        json_object_set_new_nocheck(extents, known->extents[i], json_integer(call->extents[i]));
    }
    return extents;
}

bool request_params_from_json(request *call, const json_t *params, GError **error) {
    if (params && !json_is_object(params)) return set_error(error, "params must be an object");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)params, name, value) {
        g_autoptr(GString) text = g_string_new(json_string_value(value));
        if (json_is_integer(value)) integer_append(text, json_integer_value(value));
        if (json_is_real(value)) real_append(text, json_real_value(value));
        if (json_is_boolean(value)) integer_append(text, json_is_true(value));
        if (!request_parse_param(call, name, text->str, error)) return false;
    }
    return true;
}
