#include "harness/cases/term.h"

#include "harness/core/results.h"
#include "harness/core/size.h"

#include <inttypes.h>

typedef enum relation { IS, IS_NOT, BELOW, AT_MOST, ABOVE, AT_LEAST, BARE, IN_ID } relation;

static const char *const operators[] = {"=", "!=", "<", "<=", ">", ">=", NULL};
static const char *const derived_names[] = {"op",   "type",   "other_type", "out",
                                            "n",    "length", "rank",       "shape",
                                            "impl", "status", "variant",    NULL};

typedef struct term {
    char *name, *lower_name;
    relation relation;
    char **choices;
    double bound;
} term;

static void term_free(term *condition) {
    g_free(condition->name);
    g_free(condition->lower_name);
    g_strfreev(condition->choices);
    g_free(condition);
}

GPtrArray *terms_new(void) { return g_ptr_array_new_with_free_func((GDestroyNotify)term_free); }

/* Finds `name` in a variant's "a=1,b=2". */
static bool append_variant_part(GString *text, const char *variant, const char *name) {
    g_auto(GStrv) parts = g_strsplit_set(variant ? variant : "", ", ", -1);
    for (char **part = parts; *part; part++) {
        if (!g_str_has_prefix(*part, name) || (*part)[strlen(name)] != '=') continue;
        g_string_append(text, *part + strlen(name) + 1);
        return true;
    }
    return false;
}

static const char *out_type_name(const request *call) {
    output_spec outputs[MAX_OUTPUTS];
    const int last = request_outputs(call, outputs) - 1;
    return seam_type_name(outputs[last - outputs[last].is_count].desc.type);
}

static bool append_derived(GString *text, const subject *about, int which) {
    const request *call = &about->test->request;
    const tensor_desc *main = request_main(call);
    const char *name = derived_names[which], *value = NULL;
    if (g_str_equal(name, "n")) real_append(text, (double)desc_count(main));
    if (g_str_equal(name, "length")) real_append(text, (double)case_length(about->test));
    if (g_str_equal(name, "rank")) real_append(text, main->rank);
    if (g_str_equal(name, "shape")) desc_append_shape(text, main);
    if (g_str_equal(name, "op")) value = call->op->name;
    if (g_str_equal(name, "type")) value = seam_type_name(main->type);
    if (g_str_equal(name, "other_type") && call->input_count > 1) {
        value = seam_type_name(call->inputs[call->op->main_input == 0].type);
    }
    if (g_str_equal(name, "out")) value = out_type_name(call);
    if (g_str_equal(name, "impl")) value = about->impl;
    if (g_str_equal(name, "status")) value = about->status;
    if (g_str_equal(name, "variant")) value = about->variant;
    if (value) g_string_append(text, value);
    return text->len > 0;
}

static bool append_own_value(GString *text, const request *call, const char *name) {
    const operation *op = call->op;
    const signature *known = &op->signature;
    const int param = operation_find_param(op, name);
    if (param >= 0) request_append_param(text, call, param);
    for (int i = 0; i < known->extent_count; i++) {
        if (strcmp(known->extents[i], name) == 0) integer_append(text, call->extents[i]);
    }
    for (int i = 0; i < known->variable_count && !op->classic && text->len == 0; i++) {
        if (strcmp(known->variables[i], name) == 0)
            g_string_append(text, seam_type_name(call->types[i]));
    }
    for (int i = known->least_input_count; i < known->input_count && !op->classic; i++) {
        if (strcmp(known->inputs[i].name, name) == 0)
            g_string_append(text, i < call->input_count ? "given" : "none");
    }
    return text->len > 0;
}

static bool is_chosen(const term *condition, const char *value) {
    for (char **choice = condition->choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, value) == 0) return true;
        if (strchr(*choice, '*') && g_pattern_match_simple(*choice, value)) return true;
    }
    return false;
}

/* A name such as `layout` stands for that of a tensor which is not at its default: one that has a
 * value of the term's, if any has. */
static int find_setting_in(const test_case *test, const term *condition) {
    const operation *op = test->request.op;
    const int kind = setting_find_kind(op, condition->name);
    if (kind < 0) return setting_find(op, condition->name);
    int found = -1;
    for (int which = 0; which < SET_GUARD; which++) {
        if ((int)setting_kind(which) != kind || test->settings[which] == 0) continue;
        g_autoptr(GString) value = g_string_new(NULL);
        setting_append(value, op, which, test->settings[which]);
        if (is_chosen(condition, value->str)) return which;
        if (found < 0) found = which;
    }
    return found < 0 ? kind : found;
}

/* The signature's own spelling of an extent or a type variable, or NULL. */
static const char *spelling_in(const operation *op, const char *name) {
    const int extent = word_find(op->signature.extents, name);
    const int variable = op->classic ? -1 : word_find(op->signature.variables, name);
    return extent >= 0     ? op->signature.extents[extent]
           : variable >= 0 ? op->signature.variables[variable]
                           : NULL;
}

static bool append_value(GString *text, const subject *about, const term *condition) {
    const request *call = &about->test->request;
    const char *lower = condition->lower_name;
    if (append_own_value(text, call, condition->name) || append_own_value(text, call, lower))
        return true;
    const int derived = word_find(derived_names, lower);
    if (derived >= 0) return append_derived(text, about, derived);
    const int which = find_setting_in(about->test, condition);
    if (which < 0) {
        const char *spelt = spelling_in(call->op, lower);
        return spelt ? append_own_value(text, call, spelt)
                     : append_variant_part(text, about->variant, lower);
    }
    setting_append(text, call->op, which, about->test->settings[which]);
    return true;
}

/* A bare word is an operation, a type, a shape, an extent, or the word of a parameter. */
static bool bare_word_holds(const term *word, const subject *about) {
    const request *call = &about->test->request;
    const tensor_desc *main = request_main(call);
    if (is_chosen(word, call->op->name) || is_chosen(word, seam_type_name(main->type))) return true;
    for (int i = 0; i < call->op->param_count; i++) {
        const param_spec *spec = &call->op->params[i];
        if (spec->kind == PARAM_WORD && is_chosen(word, spec->words[(int)call->params[i]])) {
            return true;
        }
    }
    if (!strpbrk(word->name, "0123456789")) return false;
    for (int i = 0; i < call->op->signature.extent_count; i++) {
        g_autofree char *size = g_strdup_printf("%" PRId64, call->extents[i]);
        if (is_chosen(word, size)) return true;
    }
    g_autoptr(GString) shape = g_string_new(NULL);
    desc_append_shape(shape, main);
    g_auto(GStrv) extents = g_strsplit(shape->str, "x", -1);
    for (char **extent = extents; *extent; extent++) {
        if (is_chosen(word, *extent)) return true;
    }
    return is_chosen(word, shape->str);
}

static bool term_holds(const term *condition, const subject *about) {
    if (condition->relation == BARE) return bare_word_holds(condition, about);
    if (condition->relation == IN_ID) {
        g_autofree char *id = about->id ? g_strdup(about->id) : case_id(about->test);
        return strstr(id, condition->name) != NULL;
    }
    if (about->status == NULL && g_str_equal(condition->lower_name, "status")) return true;
    g_autoptr(GString) text = g_string_new(NULL);
    if (!append_value(text, about, condition)) return false;
    if (condition->relation <= IS_NOT) {
        return is_chosen(condition, text->str) == (condition->relation == IS);
    }
    double value = 0;
    if (!real_parse("", text->str, &value, NULL)) return false;
    if (value == condition->bound) {
        return condition->relation == AT_MOST || condition->relation == AT_LEAST;
    }
    return (value < condition->bound) == (condition->relation <= AT_MOST);
}

bool terms_hold(const GPtrArray *terms, const subject *about) {
    for (guint i = 0; i < terms->len; i++) {
        if (!term_holds(terms->pdata[i], about)) return false;
    }
    return true;
}

bool terms_allow_impl(const GPtrArray *terms, const char *label) {
    for (guint i = 0; i < terms->len; i++) {
        const term *each = terms->pdata[i];
        if (each->relation > IS_NOT || !g_str_equal(each->lower_name, "impl")) continue;
        if (is_chosen(each, label) != (each->relation == IS)) return false;
    }
    return true;
}

static bool has_name(const operation *op, const char *name) {
    const signature *known = &op->signature;
    bool has = operation_find_param(op, name) >= 0 || setting_find(op, name) >= 0 ||
               setting_find_kind(op, name) >= 0 || spelling_in(op, name);
    for (int i = known->least_input_count; i < known->input_count && !op->classic; i++)
        has |= strcmp(known->inputs[i].name, name) == 0;
    return has;
}

static bool is_known_name(const term *condition) {
    for (int i = 0; i < operation_count(); i++) {
        if (has_name(operation_at(i), condition->name) ||
            has_name(operation_at(i), condition->lower_name))
            return true;
    }
    return word_find(derived_names, condition->name) >= 0;
}

static bool is_known_word(const char *word) {
    seam_type type = 0;
    if (g_ascii_isdigit(*word) || strchr(word, '*') || type_parse(word, &type, NULL)) return true;
    for (int i = 0; i < operation_count(); i++) {
        if (g_ascii_strcasecmp(operation_at(i)->name, word) == 0) return true;
        for (int p = 0; p < operation_at(i)->param_count; p++) {
            const char *const *words = operation_at(i)->params[p].words;
            if (words && word_find(words, word) >= 0) return true;
        }
    }
    return false;
}

/* False only if `name` takes words, and no operation has this one. */
static bool is_known_value(const char *name, const char *value) {
    seam_type type = 0;
    const operation *op = NULL;
    if (strchr(value, '*')) return true;
    if (word_find(WORDS("type", "other_type", "out"), name) >= 0)
        return type_parse(value, &type, NULL);
    if (g_str_equal(name, "op")) return operation_parse(value, &op, NULL);
    if (g_str_equal(name, "status")) return word_find(status_names, value) >= 0;
    bool takes_words = false;
    for (int i = 0; i < operation_count(); i++) {
        op = operation_at(i);
        const int param = operation_find_param(op, name);
        const int which = MAX(setting_find(op, name), setting_find_kind(op, name));
        const char *const *words = param >= 0   ? op->params[param].words
                                   : which >= 0 ? op->settings[which].words
                                                : NULL;
        if (param >= 0 && (op->params[param].takes_unlisted || (!words && !op->is_builtin)))
            return true;
        if (words && word_find(words, value) >= 0) return true;
        takes_words |= words != NULL;
    }
    return !takes_words;
}

/* As the case itself would print it: 2^10 is 1024, and 0.00001 is 1e-05. */
static void spell_size_plainly(char **choice) {
    double value = 0;
    const bool is_power = strchr(*choice, '^') && size_parse(*choice, &value);
    if (!is_power && !(strpbrk(*choice, ".e") && g_ascii_isdigit(**choice) &&
                       !strchr(*choice, 'x') && real_parse("", *choice, &value, NULL)))
        return;
    GString *plain = g_string_new(NULL);
    real_append(plain, value);
    g_free(*choice);
    *choice = g_string_free(plain, false);
}

static bool parse_term(const char *text, term *parsed, bool is_strict, GError **error) {
    const size_t name_length = strcspn(text, "=!<>");
    if (strchr(text, '/') || text[name_length] == '\0') {
        parsed->relation = strchr(text, '/') ? IN_ID : BARE;
        parsed->name = g_strdup(text);
        parsed->choices = g_strsplit(text, "|", -1);
        for (char **word = parsed->choices; parsed->relation == BARE && *word; word++) {
            if (is_known_word(*word)) continue;
            return set_error(error, "'%s' is no operation, type, size or parameter value", *word);
        }
        return true;
    }
    parsed->name = g_strndup(text, name_length);
    parsed->lower_name = g_ascii_strdown(parsed->name, -1);
    g_autofree char *sign = g_strndup(text + name_length, strspn(text + name_length, "=!<>"));
    const char *value = text + name_length + strlen(sign);
    const int found = word_find(operators, sign);
    if (found < 0 || name_length == 0 || *value == '\0') {
        return set_error(error, "'%s' must be like name=value or n>=129, with no spaces", text);
    }
    if (is_strict && !is_known_name(parsed)) {
        return set_error(error, "no case has a '%s'", parsed->name);
    }
    parsed->relation = found;
    parsed->choices = g_strsplit(value, "|", -1);
    for (char **choice = parsed->choices; found <= IS_NOT && *choice; choice++) {
        spell_size_plainly(choice);
        if (is_known_value(parsed->lower_name, *choice)) continue;
        return set_error(error, "no case has %s '%s'", parsed->name, *choice);
    }
    return found <= IS_NOT || size_parse(value, &parsed->bound) ||
           real_parse(parsed->name, value, &parsed->bound, error);
}

bool terms_add(GPtrArray *terms, const char *text, bool is_strict, GError **error) {
    g_auto(GStrv) words = g_strsplit_set(text, strchr(text, '/') ? " \t\r" : " \t\r,", -1);
    for (char **word = words; *word; word++) {
        if (**word == '\0') continue;
        term *added = g_new0(term, 1);
        g_ptr_array_add(terms, added);
        if (!parse_term(*word, added, is_strict, error)) return false;
    }
    return true;
}
