/* Lines repeat one another in pieces. So the members that vary are cut out, Jansson parses each
   distinct piece and each outline that is left only once, and the record is put together from
   those. A line that is in any way unusual goes to Jansson whole. */
#include "harness/core/results_parse.h"

#include <string.h>

enum { PIECES_KEPT = 16384, LONGEST_PIECE = 1024, MOST_DIGITS = 18 };

struct line_parser {
    GHashTable *pieces; /* text to what it parses as */
    GString *outline, *piece;
};

static void release(void *json) { json_decref(json); }

line_parser *line_parser_new(void) {
    line_parser *parser = g_new(line_parser, 1);
    parser->pieces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release);
    parser->outline = g_string_new(NULL);
    parser->piece = g_string_new(NULL);
    return parser;
}

void line_parser_free(line_parser *parser) {
    g_hash_table_unref(parser->pieces);
    g_string_free(parser->outline, true);
    g_string_free(parser->piece, true);
    g_free(parser);
}

/* Borrowed until the next call. NULL if the text is not JSON, or too long to be worth keeping. */
static json_t *parse_once(line_parser *parser, const GString *text) {
    json_t *json = g_hash_table_lookup(parser->pieces, text->str);
    if (json || text->len > LONGEST_PIECE) return json;
    json = json_loads(text->str, 0, NULL);
    if (json == NULL) return NULL;
    if (g_hash_table_size(parser->pieces) == PIECES_KEPT) g_hash_table_remove_all(parser->pieces);
    g_hash_table_insert(parser->pieces, g_strdup(text->str), json);
    return json;
}

/* Each take_ function gives the value that starts at `at`, and sets `end` just past it. It gives
   NULL unless the value has the simple form that it knows. */

static json_t *take_text(G_GNUC_UNUSED line_parser *parser, const char *at, const char **end) {
    if (*at++ != '"') return NULL;
    size_t length = 0;
    while ((unsigned char)at[length] >= ' ' && at[length] != '"' && at[length] != '\\') length++;
    *end = at + length + 1;
    return at[length] == '"' ? json_stringn(at, length) : NULL;
}

static json_t *take_extents(G_GNUC_UNUSED line_parser *parser, const char *at, const char **end) {
    g_autoptr(json_t) extents = json_array();
    for (char before = '['; *at == before; before = ',') {
        const char *first = at += 1 + (at[1] == ' ');
        json_int_t extent = 0;
        while (g_ascii_isdigit(*at) && at - first < MOST_DIGITS) extent = 10 * extent + *at++ - '0';
        if (at == first || (*first == '0' && at > first + 1)) return NULL;
        json_array_append_new(extents, json_integer(extent));
    }
    *end = at + 1;
    return json_array_size(extents) > 0 && *at == ']' ? g_steal_pointer(&extents) : NULL;
}

static json_t *take_flat(line_parser *parser, const char *at, const char **end) {
    const char *close = *at == '[' ? strchr(at, ']') : *at == '{' ? strchr(at, '}') : NULL;
    if (close == NULL) return NULL;
    *end = close + 1;
    g_string_append_len(g_string_truncate(parser->piece, 0), at, *end - at);
    return json_incref(parse_once(parser, parser->piece));
}

/* In the order in which they are written. Each leaves `null` in the outline. */
static const struct {
    const char *name, *opening;
    json_t *(*take)(line_parser *parser, const char *at, const char **end);
} members[] = {{"case", "\"case\":", take_text},
               {"shape", "\"shape\":", take_extents},
               {"types", "\"types\":", take_flat},
               {"params", "\"params\":", take_flat},
               {"message", "\"message\":", take_text}};

enum { MEMBER_COUNT = G_N_ELEMENTS(members) };

static const GString *cut(line_parser *parser, const char *line, json_t *values[MEMBER_COUNT]) {
    GString *outline = g_string_truncate(parser->outline, 0);
    for (size_t i = 0; i < MEMBER_COUNT; i++) {
        const char *start = strstr(line, members[i].opening), *end = NULL;
        if (start == NULL) continue;
        start += strlen(members[i].opening);
        values[i] = members[i].take(parser, start + (*start == ' '), &end);
        if (values[i] == NULL) continue;
        g_string_append_len(outline, line, start - line);
        g_string_append(outline, "null");
        line = end;
    }
    return g_string_append(outline, line);
}

/* NULL if a cut was not at the top level, but in some other object. */
static json_t *assemble(json_t *outline, json_t *const values[MEMBER_COUNT]) {
    g_autoptr(json_t) record = json_is_object(outline) ? json_object() : NULL;
    size_t next = 0;
    for (void *at = json_object_iter(outline); at; at = json_object_iter_next(outline, at)) {
        const char *name = json_object_iter_key(at);
        json_t *value = json_object_iter_value(at);
        if (json_is_null(value)) {
            while (next < MEMBER_COUNT && values[next] == NULL) next++;
            if (next == MEMBER_COUNT || strcmp(name, members[next].name) != 0) return NULL;
            value = values[next++];
        }
        json_object_set_nocheck(record, name, value);
    }
    while (next < MEMBER_COUNT && values[next] == NULL) next++;
    return next == MEMBER_COUNT ? g_steal_pointer(&record) : NULL;
}

json_t *line_parser_parse(line_parser *parser, const char *line) {
    if (strstr(line, "null")) return json_loads(line, 0, NULL); /* it could pass for a cut */
    json_t *values[MEMBER_COUNT] = {0};
    json_t *record = assemble(parse_once(parser, cut(parser, line, values)), values);
    for (size_t i = 0; i < MEMBER_COUNT; i++) json_decref(values[i]);
    return record ? record : json_loads(line, 0, NULL);
}
