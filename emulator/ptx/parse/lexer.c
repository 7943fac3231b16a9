#include "emulator/ptx/parse/lexer.h"

#include <errno.h>

void lexer_init(lexer *tokens, const char *file, const char *source, GError **error) {
    *tokens = (lexer){.file = file, .source = source, .text = g_string_new(NULL)};
    tokens->way_out.error = error;
}

void lexer_clear(lexer *tokens) { g_string_free(tokens->text, true); }

size_t line_number_at(const char *source, size_t position) {
    size_t line = 1;
    for (size_t i = 0; i < position; i++) line += source[i] == '\n';
    return line;
}

void lexer_fail(lexer *tokens, const char *format, ...) {
    GString *message = g_string_new(NULL);
    g_string_printf(message, "%s:%zu: ", tokens->file,
                    line_number_at(tokens->source, tokens->start));
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(message, format, arguments);
    va_end(arguments);
    escape_with(&tokens->way_out, ERROR_UNSUPPORTED, g_string_free(message, false));
}

void lexer_fail_expecting(lexer *tokens, const char *wanted) {
    if (tokens->kind == TOKEN_END) lexer_fail(tokens, "expected %s, but the text ends", wanted);
    lexer_fail(tokens, "expected %s, not '%.60s'", wanted, tokens->text->str);
}

/* Returns `at` if no comment starts there. */
static const char *skip_comment(lexer *tokens, const char *at) {
    if (at[0] == '/' && at[1] == '/') return at + strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*') return at;
    const char *end = strstr(at + 2, "*/");
    if (end != NULL) return end + 2;
    tokens->start = at - tokens->source;
    lexer_fail(tokens, "this comment never ends");
}

static const char *skip_string(lexer *tokens, const char *quote) {
    const char *at = quote + 1;
    while (*at != '"' && *at != '\n' && *at != '\0') at += at[0] == '\\' && at[1] != '\0' ? 2 : 1;
    if (*at == '"') return at + 1;
    tokens->start = quote - tokens->source;
    lexer_fail(tokens, "this string never ends");
}

static bool is_name_character(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$'; }

static const char *skip_name(const char *at, bool takes_dots) {
    for (;;) {
        if (is_name_character(*at) || (takes_dots && *at == '.')) {
            at++;
        } else if (at[0] == ':' && at[1] == ':') {
            at += 2;
        } else {
            return at;
        }
    }
}

static const char *skip_number(const char *start) {
    const char *at = skip_name(start, true);
    const bool is_decimal = start + strspn(start, "0123456789.") == at - 1;
    const bool has_exponent = is_decimal && g_ascii_tolower(at[-1]) == 'e';
    return has_exponent && (*at == '-' || *at == '+') ? skip_name(at + 1, false) : at;
}

void lexer_seek(lexer *tokens, size_t position) {
    const char *at = tokens->source + position;
    for (const char *before = NULL; before != at;) {
        before = at;
        while (g_ascii_isspace(*at)) at++;
        at = skip_comment(tokens, at);
    }
    tokens->start = at - tokens->source;
    const char *end = at;
    if (*at == '\0') {
        tokens->kind = TOKEN_END;
    } else if (g_ascii_isdigit(*at)) {
        tokens->kind = TOKEN_NUMBER, end = skip_number(at);
    } else if (is_name_character(*at) || *at == '%') {
        tokens->kind = TOKEN_NAME, end = skip_name(at + 1, true);
    } else if (*at == '.') {
        tokens->kind = TOKEN_DIRECTIVE, end = skip_name(at + 1, false);
    } else if (*at == '"') {
        tokens->kind = TOKEN_STRING, end = skip_string(tokens, at);
    } else if (g_ascii_ispunct(*at)) {
        tokens->kind = TOKEN_SIGN, end = at + 1;
    } else {
        lexer_fail(tokens, "unexpected byte 0x%02x", (unsigned char)*at);
    }
    tokens->end = end - tokens->source;
    const int quotes = tokens->kind == TOKEN_STRING;
    g_string_truncate(tokens->text, 0);
    g_string_append_len(tokens->text, at + quotes, end - at - 2 * quotes);
}

void lexer_next(lexer *tokens) { lexer_seek(tokens, tokens->end); }

bool lexer_is(const lexer *tokens, const char *text) {
    return tokens->text->str[0] == text[0] && tokens->kind != TOKEN_STRING &&
           strcmp(tokens->text->str, text) == 0;
}

bool lexer_accept(lexer *tokens, const char *text) {
    if (!lexer_is(tokens, text)) return false;
    lexer_next(tokens);
    return true;
}

void lexer_expect(lexer *tokens, const char *text) {
    if (lexer_accept(tokens, text)) return;
    char quoted[32];
    g_snprintf(quoted, sizeof quoted, "'%s'", text);
    lexer_fail_expecting(tokens, quoted);
}

const char *lexer_name(lexer *tokens, GStringChunk *strings) {
    if (tokens->kind != TOKEN_NAME) lexer_fail_expecting(tokens, "a name");
    const char *name = g_string_chunk_insert(strings, tokens->text->str);
    lexer_next(tokens);
    return name;
}

static literal unsigned_literal(lexer *tokens) {
    if (tokens->kind != TOKEN_NUMBER) lexer_fail_expecting(tokens, "a number");
    const char *text = tokens->text->str;
    const int prefix = text[0] == '0' ? g_ascii_tolower(text[1]) : 0;
    literal value = {0, TYPE_s64};
    char *end = NULL;
    errno = 0;
    if (prefix == 'f' || prefix == 'd') {
        value =
            (literal){g_ascii_strtoull(text + 2, &end, 16), prefix == 'f' ? TYPE_f32 : TYPE_f64};
        if (end - text != 2 + types[value.type].bits / 4) errno = EINVAL;
    } else if (prefix != 'x' && strpbrk(text, ".eE") != NULL) {
        const double real = g_ascii_strtod(text, &end);
        memcpy(&value.bits, &real, sizeof real);
        value.type = TYPE_f64;
    } else {
        value.bits =
            prefix == 'b' ? g_ascii_strtoull(text + 2, &end, 2) : g_ascii_strtoull(text, &end, 0);
        end += *end == 'U';
    }
    if (errno != 0 || *end != '\0') lexer_fail(tokens, "'%.60s' is not a valid number", text);
    lexer_next(tokens);
    return value;
}

static literal signed_literal(lexer *tokens) {
    const bool is_negative = lexer_accept(tokens, "-");
    literal value = unsigned_literal(tokens);
    if (!is_negative) return value;
    const uint64_t sign = UINT64_C(1) << (types[value.type].bits - 1);
    value.bits = value.type == TYPE_s64 ? -value.bits : value.bits ^ sign;
    return value;
}

literal lexer_literal(lexer *tokens) {
    literal value = signed_literal(tokens);
    while (value.type == TYPE_s64 && (lexer_accept(tokens, "+") || lexer_is(tokens, "-"))) {
        const literal term = signed_literal(tokens);
        if (term.type != TYPE_s64) lexer_fail(tokens, "only integers can be added");
        value.bits += term.bits;
    }
    return value;
}

int64_t lexer_integer(lexer *tokens, int64_t least, int64_t most) {
    const size_t start = tokens->start;
    const literal value = lexer_literal(tokens);
    const int64_t integer = (int64_t)value.bits;
    if (value.type == TYPE_s64 && integer >= least && integer <= most) return integer;
    tokens->start = start;
    lexer_fail(tokens, "expected an integer from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, least,
               most);
}

uint64_t literal_as(literal value, type_name type) {
    union {
        uint64_t bits;
        double f64;
        float f32;
    } from = {value.bits}, to = {0};
    if (value.type == type || (type != TYPE_f32 && type != TYPE_f64)) return value.bits;
    const double real = value.type == TYPE_s64   ? (double)(int64_t)value.bits
                        : value.type == TYPE_f32 ? from.f32
                                                 : from.f64;
    if (type == TYPE_f32) {
        to.f32 = (float)real;
    } else {
        to.f64 = real;
    }
    return to.bits;
}

void lexer_skip_braces(lexer *tokens) {
    if (!lexer_is(tokens, "{")) lexer_fail_expecting(tokens, "'{'");
    const char *at = tokens->source + tokens->end;
    for (size_t depth = 1; depth > 0;) {
        at += strcspn(at, "{}/\"");
        if (*at == '\0') lexer_fail(tokens, "this '{' is never closed");
        if (*at == '"') {
            at = skip_string(tokens, at);
            continue;
        }
        depth += (*at == '{') - (*at == '}');
        const char *after_comment = skip_comment(tokens, at);
        at = MAX(after_comment, at + 1);
    }
    lexer_seek(tokens, at - tokens->source);
}
