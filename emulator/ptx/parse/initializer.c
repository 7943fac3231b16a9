/* The first values of a module's global variables. */
#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/machine/names.h"
#include "emulator/ptx/parse/module.h"

enum { MOST_NESTING = 256 };

static uint64_t parse_address(lexer *tokens, const module *loaded) {
    const bool is_wrapped = lexer_accept(tokens, "generic");
    if (is_wrapped) lexer_expect(tokens, "(");
    variable *global = module_variable(loaded, tokens->text->str);
    function *target = module_function(loaded, tokens->text->str);
    uint64_t address = (uintptr_t)target;
    if (target != NULL) {
        target->is_address_taken = true;
    } else if (global != NULL && global->space == SPACE_GLOBAL) {
        const region *storage = variable_storage(global, tokens->way_out.error);
        if (storage == NULL) longjmp(tokens->way_out.to, 1);
        address = storage->address;
    } else {
        lexer_fail_expecting(tokens, "a global variable or a function");
    }
    lexer_next(tokens);
    if (is_wrapped) lexer_expect(tokens, ")");
    return address + (lexer_accept(tokens, "+") ? lexer_literal(tokens).bits : 0);
}

static uint64_t parse_value(lexer *tokens, const variable *global) {
    if (tokens->kind == TOKEN_NAME) return parse_address(tokens, global->module);
    const literal value = lexer_literal(tokens);
    if (!lexer_accept(tokens, "(")) return literal_as(value, global->type);
    /* 0xFF00(name) is one byte of an address. */
    const uint64_t address = parse_address(tokens, global->module);
    lexer_expect(tokens, ")");
    return value.bits == 0 ? 0 : (address & value.bits) >> __builtin_ctzll(value.bits);
}

static bool parse_values(lexer *tokens, const variable *global) {
    if (setjmp(tokens->way_out.to) != 0) return false;
    lexer_seek(tokens, global->initializer);
    const size_t width = types[global->type].bits / 8;
    const bool is_list = lexer_accept(tokens, "{");
    size_t filled = 0;
    do {
        if (filled + width > global->size)
            lexer_fail(tokens, "too many values for '%.60s'", global->name);
        const uint64_t value = parse_value(tokens, global);
        memcpy(global->storage->bytes + filled, &value, width);
        filled += width;
    } while (is_list && lexer_accept(tokens, ","));
    lexer_expect(tokens, is_list ? "}" : ";");
    return true;
}

region *variable_storage(variable *global, GError **error) {
    static int nesting;
    if (global->storage != NULL) return global->storage;
    const char *problem = global->linkage == LINK_EXTERN ? "is declared, but defined nowhere"
                          : nesting == MOST_NESTING
                              ? "is at the end of too long a chain of addresses"
                              : NULL;
    if (problem == NULL) {
        const region_kind kind = global->is_managed ? REGION_MANAGED : REGION_DEVICE;
        global->storage = memory_allocate(global->size, kind, CONTENTS_ZERO);
        if (global->storage == NULL) problem = "does not fit in memory";
    }
    if (problem != NULL) {
        g_set_error(error, PTX_ERROR, ERROR_UNSUPPORTED, "%s: the variable '%.200s' %s",
                    global->module->name, global->name, problem);
        return NULL;
    }
    global->storage->name = name_of_variable("the variable", global->name);
    global->storage->is_variable = true;
    if (global->initializer == 0) return global->storage;

    lexer tokens;
    lexer_init(&tokens, global->module->name, global->module->text, error);
    nesting++;
    if (!parse_values(&tokens, global)) g_clear_pointer(&global->storage, memory_forget);
    nesting--;
    lexer_clear(&tokens);
    return global->storage;
}
