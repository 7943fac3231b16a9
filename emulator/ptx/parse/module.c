#include "emulator/ptx/parse/module.h"

#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/parse/kernel.h"

#define MOST_VARIABLE_BYTES (INT64_C(1) << 32)

static GList *loaded_modules;

static void parse_attributes(lexer *tokens, variable *declared, uint64_t *lanes) {
    while (tokens->kind == TOKEN_DIRECTIVE) {
        const type_name type = type_find(tokens->text->str + 1);
        if (type > TYPE_pred && declared->type == TYPE_none) {
            declared->type = type;
            lexer_next(tokens);
        } else if (lexer_accept(tokens, ".align")) {
            declared->alignment = lexer_integer(tokens, 1, 1 << 16);
        } else if (lexer_is(tokens, ".v2") || lexer_is(tokens, ".v4")) {
            *lanes = tokens->text->str[2] - '0';
            lexer_next(tokens);
        } else if (lexer_accept(tokens, ".ptr")) { /* describes what a parameter points to */
            if (!lexer_accept(tokens, ".global")) lexer_accept(tokens, ".const");
            if (lexer_accept(tokens, ".align")) lexer_integer(tokens, 1, 1 << 16);
        } else if (lexer_accept(tokens, ".attribute")) {
            lexer_expect(tokens, "(");
            lexer_expect(tokens, ".managed");
            lexer_expect(tokens, ")");
            declared->is_managed = true;
        } else {
            lexer_fail(tokens, "'%.60s' is not supported in a declaration", tokens->text->str);
        }
    }
    if (declared->type == TYPE_none) lexer_fail_expecting(tokens, "a type");
}

variable variable_parse(lexer *tokens, module *loaded, space in_space) {
    variable declared = {.module = loaded, .space = in_space};
    uint64_t lanes = 1;
    parse_attributes(tokens, &declared, &lanes);
    declared.size = lanes * types[declared.type].bits / 8;
    declared.alignment = MAX(declared.alignment, declared.size);
    declared.name = lexer_name(tokens, loaded->strings);
    while (lexer_accept(tokens, "[")) {
        const int64_t most = MOST_VARIABLE_BYTES / (int64_t)MAX(declared.size, 1);
        declared.size *= lexer_is(tokens, "]") ? 0 : lexer_integer(tokens, 0, most);
        lexer_expect(tokens, "]");
    }
    return declared;
}

static void parse_module_variable(lexer *tokens, module *loaded, space in_space, linkage link) {
    variable declared = variable_parse(tokens, loaded, in_space);
    declared.linkage = link;
    if (in_space == SPACE_GLOBAL && lexer_accept(tokens, "=")) {
        declared.initializer = tokens->start;
        if (lexer_is(tokens, "{")) lexer_skip_braces(tokens);
        while (!lexer_is(tokens, ";") && tokens->kind != TOKEN_END) lexer_next(tokens);
    }
    const variable *earlier = g_hash_table_lookup(loaded->variables, declared.name);
    if (earlier != NULL && earlier->linkage != LINK_EXTERN) {
        lexer_fail(tokens, "'%.60s' is defined twice", declared.name);
    }
    lexer_expect(tokens, ";");
    g_hash_table_replace(loaded->variables, (char *)declared.name,
                         g_memdup2(&declared, sizeof declared));
}

static void parse_parameters(lexer *tokens, function *declared) {
    if (!lexer_accept(tokens, "(") || lexer_accept(tokens, ")")) return;
    do {
        lexer_expect(tokens, ".param");
        const variable parameter = variable_parse(tokens, declared->module, SPACE_PARAM);
        g_array_append_val(declared->parameters, parameter);
    } while (lexer_accept(tokens, ","));
    lexer_expect(tokens, ")");
}

static void parse_tuning(lexer *tokens, function *declared) {
    for (;;) {
        if (lexer_accept(tokens, ".maxntid") || lexer_accept(tokens, ".reqntid")) {
            uint64_t threads = 1;
            do {
                threads *= lexer_integer(tokens, 1, INT32_MAX);
                threads = MIN(threads, INT32_MAX);
            } while (lexer_accept(tokens, ","));
            declared->max_threads = threads;
        } else if (lexer_accept(tokens, ".minnctapersm") || lexer_accept(tokens, ".maxnreg")) {
            lexer_integer(tokens, 0, INT32_MAX);
        } else if (!lexer_accept(tokens, ".noreturn")) {
            return;
        }
    }
}

/* `scratch` collects the parameters, so that a failed parse leaves nothing unowned. */
static void parse_function(lexer *tokens, module *loaded, bool is_kernel, linkage link,
                           GArray *scratch) {
    function declared = {.module = loaded, .linkage = link, .is_kernel = is_kernel};
    declared.parameters = g_array_set_size(scratch, 0);
    if (!is_kernel) parse_parameters(tokens, &declared);
    declared.result_count = scratch->len;
    declared.name = lexer_name(tokens, loaded->strings);
    parse_parameters(tokens, &declared);
    parse_tuning(tokens, &declared);

    function *known = g_hash_table_lookup(loaded->functions, declared.name);
    if (!lexer_accept(tokens, ";")) {
        if (known != NULL && known->body != 0)
            lexer_fail(tokens, "'%.60s' is defined twice", declared.name);
        declared.body = tokens->start;
        lexer_skip_braces(tokens);
    } else if (known != NULL) {
        return;
    }
    if (known == NULL) {
        known = g_new(function, 1);
        g_hash_table_insert(loaded->functions, (char *)declared.name, known);
    } else {
        g_array_unref(known->parameters);
    }
    *known = declared;
    known->parameters = g_array_copy(scratch);
    if (!is_kernel && known->body != 0) g_ptr_array_add(loaded->callable, known);
}

static void parse_file(lexer *tokens, module *loaded) {
    const int number = (int)lexer_integer(tokens, 0, INT32_MAX);
    if (tokens->kind != TOKEN_STRING) lexer_fail_expecting(tokens, "a file's name");
    g_hash_table_insert(loaded->files, GINT_TO_POINTER(number), g_strcompress(tokens->text->str));
    lexer_next(tokens);
    while (lexer_accept(tokens, ",")) lexer_literal(tokens); /* its time and size */
}

static void parse_header(lexer *tokens, module *loaded) {
    lexer_expect(tokens, ".version");
    lexer_literal(tokens);
    lexer_expect(tokens, ".target");
    if (!g_str_has_prefix(tokens->text->str, "sm_"))
        lexer_fail_expecting(tokens, "a target such as sm_80");
    loaded->target = (int)MIN(g_ascii_strtoull(tokens->text->str + 3, NULL, 10), 9999);
    lexer_next(tokens);
    if (lexer_accept(tokens, ",")) lexer_expect(tokens, "debug");
    lexer_expect(tokens, ".address_size");
    lexer_expect(tokens, "64");
}

static void parse_declaration(lexer *tokens, module *loaded, GArray *scratch) {
    linkage link = lexer_accept(tokens, ".extern") ? LINK_EXTERN : LINK_PRIVATE;
    if (lexer_accept(tokens, ".visible") || lexer_accept(tokens, ".weak") ||
        lexer_accept(tokens, ".common")) {
        link = LINK_VISIBLE;
    }
    if (lexer_accept(tokens, ".entry")) {
        parse_function(tokens, loaded, true, link, scratch);
    } else if (lexer_accept(tokens, ".func")) {
        parse_function(tokens, loaded, false, link, scratch);
    } else if (lexer_accept(tokens, ".global") || lexer_accept(tokens, ".const")) {
        parse_module_variable(tokens, loaded, SPACE_GLOBAL, link);
    } else if (lexer_accept(tokens, ".shared")) {
        parse_module_variable(tokens, loaded, SPACE_SHARED, link);
    } else {
        lexer_fail_expecting(tokens, "a variable or a function");
    }
}

static bool parse_module(lexer *tokens, module *loaded, GArray *scratch) {
    if (setjmp(tokens->way_out.to) != 0) return false;
    lexer_seek(tokens, 0);
    parse_header(tokens, loaded);
    while (tokens->kind != TOKEN_END) {
        if (lexer_accept(tokens, ".file")) {
            parse_file(tokens, loaded);
        } else if (lexer_accept(tokens, ".section")) { /* for debuggers */
            lexer_next(tokens);
            lexer_skip_braces(tokens);
        } else if (lexer_accept(tokens, ".pragma")) {
            lexer_next(tokens);
            lexer_expect(tokens, ";");
        } else {
            parse_declaration(tokens, loaded, scratch);
        }
    }
    return true;
}

static void variable_free(void *pointer) {
    variable *global = pointer;
    if (global->storage != NULL) memory_forget(global->storage);
    g_free(global);
}

static void function_free(void *pointer) {
    function *declared = pointer;
    g_clear_pointer(&declared->decoded, kernel_free);
    g_array_unref(declared->parameters);
    g_free(declared);
}

module *module_load(const char *text, const char *name, GError **error) {
    module *loaded = g_new0(module, 1);
    loaded->strings = g_string_chunk_new(1 << 16);
    loaded->name = g_string_chunk_insert(loaded->strings, name);
    loaded->text = text;
    loaded->variables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, variable_free);
    loaded->functions = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, function_free);
    loaded->callable = g_ptr_array_new();
    loaded->files = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    loaded_modules = g_list_append(loaded_modules, loaded);

    lexer tokens;
    lexer_init(&tokens, loaded->name, text, error);
    g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(variable));
    if (!parse_module(&tokens, loaded, scratch)) g_clear_pointer(&loaded, module_free);
    lexer_clear(&tokens);
    return loaded;
}

void module_free(module *loaded) {
    loaded_modules = g_list_remove(loaded_modules, loaded);
    g_hash_table_unref(loaded->variables);
    g_hash_table_unref(loaded->functions);
    g_ptr_array_unref(loaded->callable);
    g_hash_table_unref(loaded->files);
    g_string_chunk_free(loaded->strings);
    g_free(loaded->owned_text);
    g_free(loaded);
}

variable *module_variable(const module *loaded, const char *name) {
    variable *own = g_hash_table_lookup(loaded->variables, name);
    if (own == NULL || own->linkage == LINK_PRIVATE) return own;
    /* The first definition wins, so that all modules share a variable of an inline function. */
    for (const GList *other = loaded_modules; other != NULL; other = other->next) {
        variable *found = g_hash_table_lookup(((module *)other->data)->variables, name);
        if (found != NULL && found->linkage == LINK_VISIBLE) return found;
    }
    return own;
}

function *module_function(const module *loaded, const char *name) {
    function *own = g_hash_table_lookup(loaded->functions, name);
    if (own == NULL || own->body != 0) return own;
    for (const GList *other = loaded_modules; other != NULL; other = other->next) {
        function *found = g_hash_table_lookup(((module *)other->data)->functions, name);
        if (found != NULL && found->body != 0 && found->linkage == LINK_VISIBLE) return found;
    }
    return own;
}

GPtrArray *module_call_targets(const module *loaded) {
    GPtrArray *targets = g_ptr_array_new();
    for (const GList *other = loaded_modules; other != NULL; other = other->next) {
        const GPtrArray *callable = ((module *)other->data)->callable;
        for (guint i = 0; i < callable->len; i++) {
            function *each = callable->pdata[i];
            if (each->module == loaded || each->is_address_taken) g_ptr_array_add(targets, each);
        }
    }
    return targets;
}
