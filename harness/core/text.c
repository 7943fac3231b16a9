#include "harness/core/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

int word_count(const char *const *words) { return (int)g_strv_length((char **)words); }

int word_find(const char *const *words, const char *text) {
    for (int i = 0; words[i] != NULL; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0) return i;
    }
    return -1;
}

int word_find_exact_first(const char *const *words, const char *text) {
    for (int i = 0; words[i] != NULL; i++) {
        if (strcmp(words[i], text) == 0) return i;
    }
    return word_find(words, text);
}

bool word_parse(const char *what, const char *const *words, const char *text, int *index,
                GError **error) {
    *index = word_find(words, text);
    if (*index >= 0) return true;
    g_autofree char *choices = g_strjoinv(", ", (char **)words);
    return set_error(error, "unknown %s '%s': choose from %s", what, text, choices);
}

bool integer_parse(const char *what, const char *text, int64_t least, int64_t most, int64_t *value,
                   GError **error) {
    return g_ascii_string_to_signed(text, 10, least, most, value, NULL) ||
           set_error(error, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                     what, least, most, text);
}

bool real_parse(const char *what, const char *text, double *value, GError **error) {
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return (end != text && *end == '\0') ||
           set_error(error, "%s must be a number such as 0.5, not '%s'", what, text);
}

void integer_append(GString *text, int64_t value) {
    char digits[24];
    g_string_append_len(text, digits, snprintf(digits, sizeof digits, "%" PRId64, value));
}

void real_append(GString *text, double value) {
    if (isnan(value)) {
        g_string_append(text, "nan");
        return;
    }
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    for (const char *const *format = WORDS("%.15g", "%.16g", "%.17g"); *format; format++) {
        g_ascii_formatd(digits, sizeof digits, *format, value);
        if (g_ascii_strtod(digits, NULL) == value) break;
    }
    g_string_append(text, digits);
}

bool text_is_control(gunichar c) {
    const bool turns_text = c == 0x061C || c == 0x200E || c == 0x200F ||
                            (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return g_unichar_iscntrl(c) || turns_text || c == 0x2028 || c == 0x2029;
}

char *text_printable(const char *text) {
    char *copy = g_utf8_make_valid(text ? text : "", -1), *end = copy;
    for (const char *at = copy, *next = NULL; *at; at = next) {
        next = g_utf8_next_char(at);
        if (*at != '\n' && text_is_control(g_utf8_get_char(at))) {
            *end++ = ' ';
        } else {
            while (at < next) *end++ = *at++;
        }
    }
    *end = '\0';
    return g_strchomp(copy);
}

char *text_one_line(const char *text) { return g_strdelimit(text_printable(text), "\n", ' '); }

void shell_append(GString *command, const char *word) {
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=/.,:@%";
    const bool is_plain = *word && word[strspn(word, plain)] == '\0';
    g_autofree char *quoted = is_plain ? g_strdup(word) : g_shell_quote(word);
    g_string_append_printf(command, " %s", quoted);
}

json_t *json_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    return json_string_nocheck(valid);
}

const char *json_member_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

bool json_is_too_dense(const char *text, size_t size) {
    enum { BYTES_PER_VALUE = 6, VALUES_PER_CONTAINER = 4, ALWAYS_ALLOWED = 100000 };
    size_t values = 0;
    for (size_t i = 0; i < size; i++) {
        values += text[i] == '{' || text[i] == '[' ? VALUES_PER_CONTAINER : text[i] == ',';
    }
    return values > ALWAYS_ALLOWED + size / BYTES_PER_VALUE;
}
