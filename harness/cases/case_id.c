/* A case as text: OP/TYPE[+TYPE]/SHAPE[/PARAMETERS][/SETTINGS], with defaults left out. */
#include "harness/cases/case.h"
#include "harness/cases/experiment.h"

#include <inttypes.h>

enum { ID_LIMIT = 1000 };

static void start_entry(GString *id, bool *is_first, const char *name) {
    g_string_append_c(id, *is_first ? '/' : ',');
    g_string_append(id, name);
    g_string_append_c(id, '=');
    *is_first = false;
}

static void append_params(GString *id, const request *call) {
    bool is_first = true;
    for (int i = 0; i < operation_param_count(call->op); i++) {
        const param_spec *spec = &call->op->params[i];
        /* The first word says what the case is about, even if it is the default. */
        const bool is_shown = spec->required || (i == 0 && spec->kind == PARAM_WORD && spec->rule);
        if (!is_shown && call->params[i] == request_default(call, i)) continue;
        start_entry(id, &is_first, spec->name);
        request_append_param(id, call, i);
    }
    if (call->out_type != DEFAULT_TYPE) {
        start_entry(id, &is_first, "out");
        g_string_append(id, seam_type_name(call->out_type));
    }
}

char *case_id(const test_case *test) {
    const request *call = &test->request;
    GString *id = g_string_sized_new(200);
    g_string_append(id, call->op->name);
    for (int i = 0; i < call->input_count; i++) {
        g_string_append_c(id, i ? '+' : '/');
        g_string_append(id, seam_type_name(call->inputs[i].type));
    }
    g_string_append_c(id, '/');
    desc_append_shape(id, request_main(call));
    append_params(id, call);
    bool is_first = true;
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (test->settings[i] == 0) continue;
        const setting_spec spec = setting_spec_of(call->op, i);
        start_entry(id, &is_first, spec.name);
        if (spec.words) {
            g_string_append(id, spec.words[test->settings[i]]);
        } else {
            g_string_append_printf(id, "%" PRId64, test->settings[i]);
        }
    }
    return g_string_free(id, false);
}

static bool parse_types(const char *text, request *call, GError **error) {
    g_auto(GStrv) names = g_strsplit(text, "+", -1);
    call->input_count = (int)g_strv_length(names);
    if (call->input_count > operation_input_count(call->op) ||
        call->input_count <= call->op->main_input) {
        return set_error(error, "give one type for each input of %s, joined by +", call->op->name);
    }
    for (int i = 0; i < call->input_count; i++) {
        if (!type_parse(names[i], &call->inputs[i].type, error)) return false;
    }
    return true;
}

static bool parse_shape(const char *text, tensor_desc *desc, GError **error) {
    g_auto(GStrv) extents = g_strsplit_set(text, "xX", -1);
    desc->rank = (int)g_strv_length(extents);
    if (desc->rank < 1 || desc->rank > SEAM_MAX_RANK) {
        return set_error(error, "a shape has 1 to %d extents, such as 3x129", SEAM_MAX_RANK);
    }
    for (int axis = 0; axis < desc->rank; axis++) {
        if (!integer_parse("an extent", extents[axis], 0, INT64_MAX, &desc->shape[axis], error)) {
            return false;
        }
    }
    return desc_check_size(desc, error);
}

static bool parse_entry(char *entry, test_case *test, GError **error) {
    char *value = strchr(entry, '=');
    if (value == NULL) return set_error(error, "'%s' must be name=value", entry);
    *value++ = '\0';
    if (g_ascii_strcasecmp(entry, "out") == 0)
        return type_parse(value, &test->request.out_type, error);
    const int which = setting_find(test->request.op, entry);
    if (which < 0) return request_parse_param(&test->request, entry, value, error);
    const setting_spec spec = setting_spec_of(test->request.op, which);
    if (spec.words == NULL) {
        return integer_parse(spec.name, value, 0, spec.most, &test->settings[which], error);
    }
    int word = 0;
    if (!word_parse(spec.name, spec.words, value, &word, error)) return false;
    test->settings[which] = word;
    return true;
}

static bool check_settings(const test_case *test, GError **error) {
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *why_invalid = case_why_invalid(test, i);
        if (why_invalid == NULL) continue;
        return set_error(error, "this %s %s", setting_spec_of(test->request.op, i).name,
                         why_invalid);
    }
    return true;
}

bool case_parse(const char *id, test_case *parsed, GError **error) {
    if (strlen(id) > ID_LIMIT) return set_error(error, "an id has at most %d characters", ID_LIMIT);
    g_autofree char *trimmed = g_strstrip(g_strdup(id));
    g_auto(GStrv) parts = g_strsplit(trimmed, "/", 4);
    if (g_strv_length(parts) < 3) {
        return set_error(error, "an id starts with OP/TYPES/SHAPE, such as scan/i32/129");
    }
    const operation *op = NULL;
    if (!operation_parse(parts[0], &op, error)) return false;
    *parsed = (test_case){.request = request_of(op)};
    if (!parse_types(parts[1], &parsed->request, error) ||
        !parse_shape(parts[2], case_main(parsed), error)) {
        return false;
    }
    g_auto(GStrv) entries = g_strsplit_set(parts[3] ? parts[3] : "", "/,", -1);
    for (char **entry = entries; *entry; entry++) {
        if (!parse_entry(*entry, parsed, error)) return false;
    }
    if (op->shape_other) op->shape_other(parsed);
    return request_complete(&parsed->request, error) && check_settings(parsed, error);
}
