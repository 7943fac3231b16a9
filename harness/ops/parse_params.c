/* The parameters: "eps: 1e-5 1e-3; k: 1..N; mode: sum mean; causal: false true". */
#include "harness/ops/operation.h"

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.+-"

static bool is_at_range(const scanner *in) {
    return g_strstr_len(in->at, (gssize)strcspn(in->at, ";"), "..") != NULL;
}

static void skip_entry(scanner *in) {
    in->at += strcspn(in->at, ";");
    scan_symbol(in, ";");
}

static param_kind kind_of_word(const char *word) {
    if (word_find(WORDS("false", "true"), word) >= 0) return PARAM_BOOLEAN;
    if (integer_parse("", word, -(INT64_C(1) << 53), INT64_C(1) << 53, &(int64_t){0}, NULL)) {
        return PARAM_INTEGER;
    }
    const bool has_digit = strpbrk(word, G_CSET_DIGITS) || g_str_has_suffix(word, "inf");
    return has_digit && real_parse("", word, &(double){0}, NULL) ? PARAM_REAL : PARAM_WORD;
}

static param_kind common_kind(param_kind a, param_kind b) {
    if (a == b) return a;
    const bool are_numbers =
        a != PARAM_WORD && a != PARAM_BOOLEAN && b != PARAM_WORD && b != PARAM_BOOLEAN;
    return are_numbers ? PARAM_REAL : PARAM_WORD;
}

/* Quotes make a word of what looks like a number. */
static bool parse_list(scanner *in, operation *op, param_spec *made) {
    const char **words = g_new0(const char *, MAX_PARAM_VALUES + 1);
    g_ptr_array_add(op->allocations, words);
    int count = 0;
    do {
        const bool is_quoted = scan_symbol(in, "'");
        g_autofree char *word = g_strndup(in->at, strspn(in->at, WORD_CHARACTERS));
        if (*word == '\0') return scan_expected(in, "a number or a word");
        if (count == MAX_PARAM_VALUES) return scan_fail(in, "there can be only %d values", count);
        if (word_find(words, word) >= 0) return scan_fail(in, "%s is there twice", word);
        in->at += strlen(word);
        if (is_quoted && !scan_require(in, "'")) return false;
        const param_kind kind = is_quoted ? PARAM_WORD : kind_of_word(word);
        made->kind = count ? common_kind(made->kind, kind) : kind;
        words[count++] = g_intern_string(word);
        scan_symbol(in, ",");
    } while (!scan_is_at_end(in) && !scan_symbol(in, ";"));
    made->words = words;
    made->takes_unlisted = made->kind != PARAM_WORD;
    return true;
}

bool parse_param_lists(operation *op, GError **error) {
    scanner in = scanner_new("params", op->declared.params, error);
    while (!scan_is_at_end(&in)) {
        param_spec made = {.name = scan_name(&in), .kind = PARAM_INTEGER};
        if (made.name == NULL) return scan_expected(&in, "a parameter");
        if (operation_find_param(op, made.name) >= 0 || strcmp(made.name, "out") == 0) {
            return scan_fail_at_name(&in, made.name, "the name %s is taken", made.name);
        }
        if (op->param_count == MAX_PARAMS) {
            return scan_fail_at_name(&in, made.name, "there can be only %d parameters", MAX_PARAMS);
        }
        if (!scan_require(&in, ":")) return false;
        made.is_size = made.required = is_at_range(&in);
        if (made.is_size) skip_entry(&in); /* it may name extents, which are not known yet */
        if (!made.is_size && !parse_list(&in, op, &made)) return false;
        op->params[op->param_count++] = made;
    }
    return true;
}

static bool parse_bound(scanner *in, operation *op, const expression **bound) {
    const char *start = in->at;
    *bound = expression_parse(in, op, false);
    const char *dot = *bound ? memchr(start, '.', (size_t)(in->at - start)) : NULL;
    if (dot) in->at = dot;
    return dot ? scan_fail(in, "a range is for integers: list a real's values") : *bound != NULL;
}

bool parse_param_ranges(operation *op, GError **error) {
    scanner in = scanner_new("params", op->declared.params, error);
    while (!scan_is_at_end(&in)) {
        param_spec *spec = &op->params[operation_find_param(op, scan_name(&in))];
        if (!spec->is_size) {
            skip_entry(&in);
        } else if (!scan_require(&in, ":") || !parse_bound(&in, op, &spec->least) ||
                   !scan_require(&in, "..") || !parse_bound(&in, op, &spec->most) ||
                   !scan_end_of_entry(&in)) {
            return false;
        }
    }
    return true;
}
