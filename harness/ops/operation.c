/* From a descriptor's text to the tables that the rest of the harness reads. */
#include "harness/ops/operation.h"

#include "harness/cases/setting.h"

enum { LONGEST_TEXT = 2000, LONGEST_NAME = 60 };

int operation_find_param(const operation *op, const char *name) {
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].name[0] == name[0] && strcmp(op->params[i].name, name) == 0) return i;
    }
    return -1;
}

int operation_size_param(const operation *op) {
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].is_size) return i;
    }
    return -1;
}

static bool copy_texts(operation *op, GError **error) {
    seam_op *text = &op->declared;
    const char **all[] = {&text->name,   &text->signature, &text->types,
                          &text->params, &text->values,    &text->empty,
                          &text->exact,  &text->work,      &text->summary};
    for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
        char *copy = g_strdup(*all[i] ? *all[i] : "");
        g_ptr_array_add(op->allocations, copy);
        *all[i] = copy;
        if (strlen(copy) <= LONGEST_TEXT) continue;
        return set_error(error, "a text can have only %d characters: %.40s...", LONGEST_TEXT, copy);
    }
    scanner in = scanner_new("name", text->name, error);
    op->name = scan_name(&in);
    return (op->name && strcmp(op->name, text->name) == 0 && strlen(op->name) <= LONGEST_NAME) ||
           set_error(error, "a name has 1 to %d letters, digits and underscores", LONGEST_NAME);
}

static bool parse_extents(operation *op, const char *name, const char *text, uint64_t *listed,
                          GError **error) {
    scanner in = scanner_new(name, text, error);
    while (!scan_is_at_end(&in)) {
        uint64_t named = DIMENSION_BIT(MAX_RANK) - 1;
        if (!scan_symbol(&in, "...")) {
            const expression *extent = expression_parse(&in, op, false);
            if (extent == NULL) return false;
            named = expression_dimensions(extent);
        }
        *listed |= named;
        scan_symbol(&in, ",");
    }
    return true;
}

static bool parse_judging(operation *op, GError **error) {
    int exact = -1;
    if (*op->declared.exact &&
        !word_parse("exact", WORDS("bits", "integers"), op->declared.exact, &exact, error)) {
        return false;
    }
    op->signature.exact = exact + 1;
    if (op->declared.slack == 0) op->declared.slack = 1;
    return (op->declared.slack > 0 && isfinite(op->declared.slack)) ||
           set_error(error, "slack must be a positive number");
}

static bool parse_amount(operation *op, const char *name, const char *text,
                         const expression **amount, GError **error) {
    scanner in = scanner_new(name, text, error);
    if (scan_is_at_end(&in)) return true;
    *amount = expression_parse(&in, op, false);
    return *amount && (scan_is_at_end(&in) || scan_expected(&in, "the end"));
}

/* Ids and --match use all of these names side by side. */
static bool check_names(const operation *op, GError **error) {
    const signature *known = &op->signature;
    for (int i = 0; i < known->input_count && !op->classic; i++) {
        const char *name = known->inputs[i].name;
        if (operation_find_param(op, name) < 0 && !g_strv_contains(known->extents, name)) continue;
        return set_error(error, "%s names both an input and an extent or a parameter", name);
    }
    for (int variable = 0; variable < known->variable_count; variable++) {
        bool is_used = false;
        for (int i = 0; i < known->input_count; i++)
            is_used |= known->inputs[i].type_variable == variable;
        for (int i = 0; i < known->output_count; i++)
            is_used |= known->outputs[i].type_variable == variable;
        if (is_used) continue;
        return set_error(error, "the signature has no tensor of the type %s",
                         known->variables[variable]);
    }
    return true;
}

static bool check_choices(const operation *op, GError **error) {
    const signature *known = &op->signature;
    int levels = known->input_count - known->least_input_count + 1;
    double configs = levels;
    for (int i = 0; i < known->variable_count; i++)
        levels += __builtin_popcount(known->variable_types[i]);
    for (int i = 0; i < known->group_count; i++) configs *= known->groups[i].row_count;
    for (int i = 0; i < op->param_count; i++) {
        const int count = op->params[i].words ? word_count(op->params[i].words) : 0;
        levels += count;
        configs *= MAX(count, 1);
    }
    return op->classic || (levels <= MAX_LEVELS && configs <= MAX_CONFIGS) ||
           set_error(error,
                     "its types and parameters have %d values in %.0f combinations, and the "
                     "limits are %d and %d",
                     levels, configs, MAX_LEVELS, MAX_CONFIGS);
}

static void number_levels(operation *op, param_spec *spec) {
    if (spec->words == NULL) return;
    spec->level_count = word_count(spec->words);
    double *levels = g_new(double, spec->level_count);
    g_ptr_array_add(op->allocations, levels);
    for (int i = 0; i < spec->level_count; i++) {
        levels[i] = spec->kind == PARAM_WORD      ? i
                    : spec->kind == PARAM_BOOLEAN ? g_ascii_tolower(*spec->words[i]) == 't'
                                                  : g_ascii_strtod(spec->words[i], NULL);
    }
    spec->levels = levels;
}

/* `...` may stand for no axes, unless that would leave an input without any. */
static void bound_batch_rank(operation *op) {
    const signature *known = &op->signature;
    if (op->most_batch_rank > 0 || !known->has_batch) return;
    op->most_batch_rank = MAX_RANK;
    for (int i = 0; i < known->input_count + known->output_count; i++) {
        const bool is_input = i < known->input_count;
        const tensor_pattern *each =
            is_input ? &known->inputs[i] : &known->outputs[i - known->input_count];
        if (!each->has_batch) continue;
        op->most_batch_rank = MIN(op->most_batch_rank, MAX_RANK - each->axis_count);
        if (is_input && each->axis_count == 0) op->least_batch_rank = MAX(op->least_batch_rank, 1);
    }
}

static void choose_default_type(operation *op) {
    const tensor_pattern *main = operation_input(op, op->main_input);
    if (op->classic) return;
    op->default_type = main->types & TYPE_BIT(SEAM_F32)   ? SEAM_F32
                       : main->types & TYPE_BIT(SEAM_I32) ? SEAM_I32
                                                          : __builtin_ctz(main->types);
}

static int find_optional_param(const operation *op, const char *name) {
    return name ? operation_find_param(op, name) : -1;
}

operation *operation_compile(const operation *descriptor, GError **error) {
    operation *op = g_memdup2(descriptor, sizeof *descriptor);
    op->index = -1;
    op->allocations = g_ptr_array_new_with_free_func(g_free);
    while (op->param_count < MAX_PARAMS && op->params[op->param_count].name) op->param_count++;
    if (!copy_texts(op, error) || !parse_types(op, error) || !parse_param_lists(op, error) ||
        !parse_signature(op, error) || !parse_param_ranges(op, error) || !parse_values(op, error) ||
        !parse_variant(op, error) ||
        !parse_extents(op, "list of empty extents", op->declared.empty, &op->signature.may_be_empty,
                       error) ||
        !parse_extents(op, "list of tiled extents", op->tiled, &op->signature.tiled, error) ||
        !parse_judging(op, error) ||
        !parse_amount(op, "work", op->declared.work, &op->signature.work, error) ||
        !parse_amount(op, "overhead", op->overhead, &op->signature.overhead, error) ||
        !parse_amount(op, "terms", op->terms, &op->signature.terms, error) ||
        !check_names(op, error) || !check_choices(op, error)) {
        operation_free(op);
        return NULL;
    }
    for (int i = 0; i < op->param_count; i++) number_levels(op, &op->params[i]);
    bound_batch_rank(op);
    choose_default_type(op);
    op->warns_of_unchecked_types = op->origin.path != NULL;
    op->has_where |= op->declared.where != NULL;
    op->has_accept |= op->declared.accept != NULL;
    op->axis_index = find_optional_param(op, op->axis_param);
    op->in_place_index = find_optional_param(op, op->in_place_param);
    op->special_index = find_optional_param(op, op->special_param);
    op->settings = settings_describe(op);
    return op;
}

void operation_free(operation *op) {
    g_ptr_array_unref(op->allocations);
    g_free(op);
}
