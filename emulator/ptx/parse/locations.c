/* .loc directives: which source line each instruction came from. */
#include "emulator/ptx/machine/report.h"
#include "emulator/ptx/parse/decoder.h"

/* The key is the file's number, the line and the column, which is how inlined_at names a caller. */
static location parse_position(decoder *d, void **key) {
    const module *loaded = d->routine->function->module;
    const uint64_t file = lexer_integer(&d->tokens, 0, INT32_MAX);
    const uint64_t line = lexer_integer(&d->tokens, 0, INT32_MAX);
    const uint64_t column = lexer_integer(&d->tokens, 0, INT32_MAX);
    *key = GSIZE_TO_POINTER(file << 48 ^ column << 28 ^ line);
    const char *path = g_hash_table_lookup(loaded->files, GINT_TO_POINTER(file));
    return (location){loaded, path, line, 0, path != NULL && is_library_file(path)};
}

static uint32_t add_location(decoder *d, void *key, location added) {
    const uint32_t number = g_array_append_val(d->kernel->locations, added)->len - 1;
    g_hash_table_insert(d->latest_locations, key, GUINT_TO_POINTER(number));
    return number;
}

void start_locations(decoder *d) {
    g_hash_table_remove_all(d->latest_locations);
    const location unknown = {.module = d->routine->function->module};
    d->location = g_array_append_val(d->kernel->locations, unknown)->len - 1;
}

void parse_location(decoder *d) {
    lexer *tokens = &d->tokens;
    void *key, *caller_key;
    location here = parse_position(d, &key);
    if (lexer_accept(tokens, ",")) {
        lexer_expect(tokens, "function_name");
        lexer_next(tokens);
        if (lexer_accept(tokens, "+")) lexer_literal(tokens);
        lexer_expect(tokens, ",");
        lexer_expect(tokens, "inlined_at");
        const location caller = parse_position(d, &caller_key);
        here.caller = GPOINTER_TO_UINT(g_hash_table_lookup(d->latest_locations, caller_key));
        if (here.caller == 0) here.caller = add_location(d, caller_key, caller);
    }
    const uint32_t number = add_location(d, key, here);
    /* Line 0 marks code that belongs to no one line. The line before is the best guess. */
    if (here.line != 0) d->location = number;
}

void name_source_line(const decoder *d, GError **error) {
    const location *at = user_location(d->kernel, &(instruction){.location = d->location});
    if (at == NULL || error == NULL) return;
    GString *message = g_string_new((*error)->message);
    g_string_append_c(message, '\n');
    append_place(message, at->file, at->line);
    g_string_append(message, ": that PTX comes from here");
    g_free((*error)->message);
    (*error)->message = g_string_free(message, false);
}
