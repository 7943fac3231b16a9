/* A case as text: OP/TYPE[+TYPE]/SIZES[/PARAMETERS][/SETTINGS], with default settings left out. */
#include "harness/cases/case.h"

enum { ID_LIMIT = 2000 };

static void start_entry(GString *id, bool *is_first, const char *name) {
    g_string_append_c(id, *is_first ? '/' : ',');
    g_string_append(id, name);
    g_string_append_c(id, '=');
    *is_first = false;
}

/* A classic operation has a variable for each input, and leaves out those of absent ones. */
static void append_types(GString *id, const request *call) {
    const int count = call->op->classic ? call->input_count : call->op->signature.variable_count;
    for (int i = 0; i < MAX(count, 1); i++) {
        g_string_append_c(id, i ? '+' : '/');
        g_string_append(id, seam_type_name(count ? call->types[i] : call->inputs[0].type));
    }
}

static void append_sizes(GString *id, const request *call) {
    const signature *known = &call->op->signature;
    for (int axis = 0; axis < call->batch_rank; axis++) {
        integer_append(g_string_append_c(id, axis ? 'x' : '/'), call->batch[axis]);
    }
    bool is_first = call->batch_rank == 0;
    for (int i = 0; i < known->extent_count; i++) {
        start_entry(id, &is_first, known->extents[i]);
        integer_append(id, call->extents[i]);
    }
    if (is_first) g_string_append(id, "/-");
}

static bool is_param_shown(const request *call, int param) {
    const param_spec *spec = &call->op->params[param];
    /* A definition's defaults may change, so its ids never rest on them. */
    if (spec->required || !call->op->is_builtin) return true;
    /* The first word says what the case is about, even if it is the default. */
    if (param == 0 && spec->kind == PARAM_WORD && spec->rule) return true;
    return call->params[param] != request_default(call, param);
}

static void append_params(GString *id, const request *call) {
    const operation *op = call->op;
    bool is_first = true;
    for (int i = 0; i < op->param_count; i++) {
        if (!is_param_shown(call, i)) continue;
        start_entry(id, &is_first, op->params[i].name);
        request_append_param(id, call, i);
    }
    if (call->out_type != DEFAULT_TYPE) {
        start_entry(id, &is_first, "out");
        g_string_append(id, seam_type_name(call->out_type));
    }
    if (call->input_count < op->signature.input_count && !op->classic) {
        start_entry(id, &is_first, operation_input(op, call->input_count)->name);
        g_string_append(id, "none");
    }
}

char *case_id(const test_case *test) {
    const operation *op = test->request.op;
    GString *id = g_string_sized_new(200);
    g_string_append(id, op->name);
    append_types(id, &test->request);
    append_sizes(id, &test->request);
    append_params(id, &test->request);
    bool is_first = true;
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (test->settings[i] == 0) continue;
        start_entry(id, &is_first, op->settings[i].name);
        setting_append(id, op, i, test->settings[i]);
    }
    return g_string_free(id, false);
}

static bool parse_id_types(const char *text, request *call, GError **error) {
    const operation *op = call->op;
    g_auto(GStrv) names = g_strsplit(text, "+", -1);
    const int count = (int)g_strv_length(names), variables = op->signature.variable_count;
    if (count > MAX(variables, 1) || count <= op->main_input) {
        return set_error(error, "give one type for each %s of %s, joined by +",
                         op->classic ? "input" : "type variable", op->name);
    }
    for (int i = 0; i < count; i++) {
        if (!type_parse(names[i], &call->types[i], error)) return false;
    }
    if (op->classic) call->input_count = count;
    if (call->input_count < op->signature.least_input_count) {
        return set_error(error, "%s takes %d inputs, not %d", op->name,
                         op->signature.least_input_count, count);
    }
    const seam_type fixed = operation_input(op, 0)->type;
    return variables > 0 || call->types[0] == fixed ||
           set_error(error, "%s takes only %s", op->name, seam_type_name(fixed));
}

/* With no `...`, a shape gives the named extents in their order. */
static bool parse_id_shape(const char *text, request *call, GError **error) {
    const signature *known = &call->op->signature;
    g_auto(GStrv) sizes = g_strsplit_set(text, "xX", -1);
    const int count = (int)g_strv_length(sizes), most = call->op->most_batch_rank;
    if (known->has_batch && (count < 1 || count > MAX(most, SEAM_MAX_RANK))) {
        return set_error(error, "a shape has 1 to %d extents, such as 3x129",
                         MAX(most, SEAM_MAX_RANK));
    }
    if (!known->has_batch && count != known->extent_count) {
        g_autofree char *names = g_strjoinv("=...,", (char **)known->extents);
        return set_error(error, "give the extents as %s%s", names, *names ? "=..." : "-");
    }
    call->batch_rank = known->has_batch ? count : 0;
    for (int i = 0; i < count; i++) {
        int64_t *size = known->has_batch ? &call->batch[i] : &call->extents[i];
        if (!integer_parse("an extent", sizes[i], 0, INT64_MAX - 1, size, error)) return false;
    }
    return true;
}

typedef struct id_parser {
    test_case *test;
    int64_t shared[SET_OUT_OFFSET + 1]; /* settings that name no tensor, by their kind */
} id_parser;

static int find_optional_input(const operation *op, const char *name) {
    for (int i = op->signature.least_input_count; i < op->signature.input_count; i++) {
        if (!op->classic && strcmp(operation_input(op, i)->name, name) == 0) return i;
    }
    return -1;
}

/* A parameter may share its name with a setting. Then the first one in the id is the parameter. */
static bool is_open_param(const request *call, const char *name) {
    const int param = operation_find_param(call->op, name);
    if (param >= 0) return !(call->given >> param & 1);
    const signature *known = &call->op->signature;
    for (int i = 0; i < known->extent_count; i++) {
        if (strcmp(known->extents[i], name) == 0) return call->extents[i] < 0;
    }
    return false;
}

static bool parse_entry(id_parser *state, char *entry, GError **error) {
    request *call = &state->test->request;
    const operation *op = call->op;
    char *value = strchr(entry, '=');
    if (value == NULL) return set_error(error, "'%s' must be name=value", entry);
    *value++ = '\0';
    if (is_open_param(call, entry)) return request_parse_param(call, entry, value, error);
    if (g_ascii_strcasecmp(entry, "out") == 0) return type_parse(value, &call->out_type, error);
    const int optional = find_optional_input(op, entry);
    if (optional >= 0) {
        call->input_count = MIN(call->input_count, optional);
        return word_parse(entry, WORDS("none"), value, &(int){0}, error);
    }
    const int which = setting_find(op, entry), kind = setting_find_kind(op, entry);
    if (which >= 0) return setting_parse(op, which, value, &state->test->settings[which], error);
    if (kind >= 0) return setting_parse(op, kind, value, &state->shared[kind], error);
    return request_parse_param(call, entry, value, error);
}

/* Gives it to every tensor that can have it; if none can, to the first, whose check then fails. */
static void share_setting(test_case *test, setting kind, int64_t value) {
    bool is_taken = false;
    for (setting which = 0; which < SET_GUARD; which++) {
        if (setting_kind(which) != kind || !test->request.op->settings[which].name) continue;
        if (test->settings[which] == 0) test->settings[which] = value;
        if (test->settings[which] == value && case_why_invalid(test, which))
            test->settings[which] = 0;
        is_taken |= test->settings[which] != 0;
    }
    if (!is_taken) test->settings[kind] = value;
}

static bool complete_parsed(id_parser *state, GError **error) {
    test_case *test = state->test;
    const operation *op = test->request.op;
    if (op->hooks && op->hooks->shape_other) op->hooks->shape_other(test);
    if (!request_complete(&test->request, error)) return false;
    for (setting kind = 0; kind <= SET_OUT_OFFSET; kind++) {
        if (state->shared[kind]) share_setting(test, kind, state->shared[kind]);
    }
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *why = test->settings[i] ? case_why_invalid(test, i) : NULL;
        if (why) return set_error(error, "this %s %s", op->settings[i].name, why);
    }
    return true;
}

/* Cuts `*rest` at the next separator, as strsep does, but gives "" past the end. */
static char *take_part(char **rest, const char *separators) {
    char *part = strsep(rest, separators);
    return part ? part : "";
}

bool case_parse(const char *id, test_case *parsed, GError **error) {
    if (strlen(id) > ID_LIMIT) return set_error(error, "an id has at most %d characters", ID_LIMIT);
    g_autofree char *copy = g_strdup(id);
    char *rest = g_strstrip(copy);
    const char *name = take_part(&rest, "/"), *types = take_part(&rest, "/");
    if (rest == NULL) {
        return set_error(error, "an id starts with OP/TYPES/SIZES, such as scan/i32/129");
    }
    const operation *op = NULL;
    if (!operation_parse(name, &op, error)) return false;
    *parsed = (test_case){.request = request_of(op)};
    if (!parse_id_types(types, &parsed->request, error)) return false;
    if (op->classic || rest[strcspn(rest, "=,/")] != '=') {
        const char *shape = take_part(&rest, op->classic ? "/" : ",/");
        const bool is_none = !op->classic && strcmp(shape, "-") == 0;
        if (!is_none && !parse_id_shape(shape, &parsed->request, error)) return false;
    }
    id_parser state = {.test = parsed};
    for (bool has_more = rest && *rest; has_more; has_more = rest != NULL) {
        if (!parse_entry(&state, take_part(&rest, "/,"), error)) return false;
    }
    return complete_parsed(&state, error);
}
