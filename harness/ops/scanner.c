#include "harness/ops/scanner.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

scanner scanner_new(const char *what, const char *text, GError **error) {
    return (scanner){what, text ? text : "", text ? text : "", error};
}

bool scan_is_at(scanner *in, const char *symbol) {
    while (g_ascii_isspace(*in->at)) in->at++;
    return g_str_has_prefix(in->at, symbol);
}

bool scan_is_at_end(scanner *in) { return scan_is_at(in, "") && *in->at == '\0'; }

bool scan_symbol(scanner *in, const char *symbol) {
    if (!scan_is_at(in, symbol)) return false;
    in->at += strlen(symbol);
    return true;
}

static size_t name_length(scanner *in) {
    return scan_is_at_end(in) || g_ascii_isdigit(*in->at) ? 0 : strspn(in->at, NAME_CHARACTERS);
}

bool scan_keyword(scanner *in, const char *word) {
    const size_t length = name_length(in);
    if (length != strlen(word) || g_ascii_strncasecmp(in->at, word, length) != 0) return false;
    in->at += length;
    return true;
}

const char *scan_name(scanner *in) {
    const size_t length = name_length(in);
    g_autofree char *name = g_strndup(in->at, length);
    in->at += length;
    return length ? g_intern_string(name) : NULL;
}

bool scan_number(scanner *in, double *value) {
    if (scan_is_at_end(in) || !g_ascii_isdigit(in->at[in->at[0] == '.'])) return false;
    char *end = NULL;
    *value = g_ascii_strtod(in->at, &end);
    in->at = end - (end[-1] == '.' && end[0] == '.'); /* the first dot of 1..N is not the 1's */
    return true;
}

static bool fail(scanner *in, const char *format, va_list arguments) {
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    return set_error(in->error, "in the %s \"%s\", at column %d: %s", in->what, in->text,
                     (int)(in->at - in->text) + 1, cause);
}

bool scan_fail(scanner *in, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(in, format, arguments);
    va_end(arguments);
    return false;
}

bool scan_fail_at_name(scanner *in, const char *name, const char *format, ...) {
    in->at = g_strrstr_len(in->text, in->at - in->text, name);
    va_list arguments;
    va_start(arguments, format);
    fail(in, format, arguments);
    va_end(arguments);
    return false;
}

bool scan_expected(scanner *in, const char *wanted) {
    if (scan_is_at_end(in)) return scan_fail(in, "expected %s, but it ends", wanted);
    return scan_fail(in, "expected %s, not \"%.*s\"", wanted, (int)strcspn(in->at, " "), in->at);
}

bool scan_require(scanner *in, const char *symbol) {
    g_autofree char *quoted = g_strconcat("'", symbol, "'", NULL);
    return scan_symbol(in, symbol) || scan_expected(in, quoted);
}

bool scan_end_of_entry(scanner *in) {
    return scan_symbol(in, ";") || scan_is_at_end(in) || scan_expected(in, "';' or the end");
}
