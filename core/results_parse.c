/* Most lines differ from an earlier one only in their id, shape and message. So those are cut out,
   Jansson parses the outline that is left once, and they are put back into a copy of the result.
   A line that is in any way unusual goes to Jansson whole. */
#include "core/results_parse.h"

#include <string.h>

enum { OUTLINES_KEPT = 8192, LONGEST_OUTLINE = 1024, MOST_DIGITS = 18 };

struct line_parser {
    GHashTable *outlines; /* text to parsed record */
    GString *outline;
};

/* The value of a string member with no escape in it. Sets `end` just past the value. */
static json_t *take_text(const char *at, const char **end) {
    if (*at++ != '"') return NULL;
    size_t length = 0;
    while ((unsigned char)at[length] >= ' ' && at[length] != '"' && at[length] != '\\') length++;
    *end = at + length + 1;
    return at[length] == '"' ? json_stringn(at, length) : NULL;
}

/* The same for a list of whole numbers. */
static json_t *take_extents(const char *at, const char **end) {
    g_autoptr(json_t) extents = json_array();
    for (char before = '['; *at == before; before = ',') {
        at += 1 + (at[1] == ' ');
        const size_t digits = strspn(at, G_CSET_DIGITS);
        if (digits == 0 || digits > MOST_DIGITS || (digits > 1 && *at == '0')) return NULL;
        json_array_append_new(extents, json_integer(g_ascii_strtoll(at, NULL, 10)));
        at += digits;
    }
    *end = at + 1;
    return json_array_size(extents) > 0 && *at == ']' ? g_steal_pointer(&extents) : NULL;
}

/* In the order in which they are written. Each leaves `null` in the outline. */
static const struct {
    const char *name, *opening;
    json_t *(*take)(const char *at, const char **end);
} members[] = {{"case", "\"case\":", take_text},
               {"shape", "\"shape\":", take_extents},
               {"message", "\"message\":", take_text}};

enum { MEMBER_COUNT = G_N_ELEMENTS(members) };

static void release(void *record) { json_decref(record); }

line_parser *line_parser_new(void) {
    line_parser *parser = g_new(line_parser, 1);
    parser->outlines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release);
    parser->outline = g_string_new(NULL);
    return parser;
}

void line_parser_free(line_parser *parser) {
    g_hash_table_unref(parser->outlines);
    g_string_free(parser->outline, true);
    g_free(parser);
}

/* False if the outline is too long to be worth keeping. */
static bool cut(GString *outline, const char *line, json_t *values[MEMBER_COUNT]) {
    g_string_truncate(outline, 0);
    for (size_t i = 0; i < MEMBER_COUNT; i++) {
        const char *start = strstr(line, members[i].opening), *end = NULL;
        if (start == NULL) continue;
        start += strlen(members[i].opening);
        values[i] = members[i].take(start + (*start == ' '), &end);
        if (values[i] == NULL) continue;
        g_string_append_len(outline, line, start - line);
        g_string_append(outline, "null");
        line = end;
    }
    g_string_append(outline, line);
    return outline->len <= LONGEST_OUTLINE;
}

static json_t *parse_outline(line_parser *parser) {
    json_t *record = g_hash_table_lookup(parser->outlines, parser->outline->str);
    if (record) return record;
    record = json_loads(parser->outline->str, 0, NULL);
    if (record == NULL) return NULL;
    if (g_hash_table_size(parser->outlines) == OUTLINES_KEPT) {
        g_hash_table_remove_all(parser->outlines);
    }
    g_hash_table_insert(parser->outlines, g_strdup(parser->outline->str), record);
    return record;
}

json_t *line_parser_parse(line_parser *parser, const char *line) {
    json_t *values[MEMBER_COUNT] = {0};
    /* A `null` of the line's own could pass for a cut. */
    const bool usual = !strstr(line, "null") && cut(parser->outline, line, values);
    json_t *record = usual ? json_copy(parse_outline(parser)) : NULL;
    for (size_t i = 0; i < MEMBER_COUNT; i++) {
        if (values[i] == NULL) continue;
        /* If the cut is not at the top level, it was made in some other object. */
        if (json_is_null(json_object_get(record, members[i].name))) {
            json_object_set_nocheck(record, members[i].name, values[i]);
        } else {
            g_clear_pointer(&record, json_decref);
        }
        json_decref(values[i]);
    }
    return record ? record : json_loads(line, 0, NULL);
}
