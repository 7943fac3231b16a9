/* Declarations inside a function, and what names mean there. */
#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/machine/names.h"
#include "emulator/ptx/parse/decoder.h"

enum { MOST_FRAME_BYTES = 512 << 10, MOST_PARAMETER_BYTES = 32764, MOST_DEPTH = 256 };

operand constant_operand(decoder *d, uint64_t value) {
    GArray *constants = d->kernel->constants;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(d->constant_rows, GSIZE_TO_POINTER(value)));
    if (number == 0) {
        row values;
        for (int lane = 0; lane < WARP_SIZE; lane++) values[lane] = value;
        number = g_array_append_vals(constants, values, 1)->len;
        g_hash_table_insert(d->constant_rows, GSIZE_TO_POINTER(value), GUINT_TO_POINTER(number));
    }
    return (operand){.row = -(int32_t)number, .bits = 64};
}

void scope_open(decoder *d) {
    int depth = 0;
    for (uint32_t s = d->scope; s != 0; s = g_array_index(d->scope_parents, uint32_t, s)) depth++;
    if (depth == MOST_DEPTH) lexer_fail(&d->tokens, "braces are nested too deeply");
    g_array_append_val(d->scope_parents, d->scope);
    d->scope = d->scope_parents->len - 1;
}

void scope_close(decoder *d) {
    while (d->bindings->len > 0) {
        const binding *last = d->bindings->pdata[d->bindings->len - 1];
        if (last->scope != d->scope) break;
        g_hash_table_insert(d->names, (char *)last->name, last->hidden);
        g_ptr_array_remove_index(d->bindings, d->bindings->len - 1);
    }
    d->scope = g_array_index(d->scope_parents, uint32_t, d->scope);
}

static void bind(decoder *d, binding made) {
    made.scope = d->scope;
    made.hidden = g_hash_table_lookup(d->names, made.name);
    if (made.hidden != NULL && made.hidden->scope == d->scope) {
        lexer_fail(&d->tokens, "'%.60s' is declared twice", made.name);
    }
    binding *kept = g_memdup2(&made, sizeof made);
    g_ptr_array_add(d->bindings, kept);
    g_hash_table_insert(d->names, (char *)made.name, kept);
}

static void parse_registers(decoder *d) {
    lexer *tokens = &d->tokens;
    const type_name type =
        tokens->kind == TOKEN_DIRECTIVE ? type_find(tokens->text->str + 1) : TYPE_none;
    if (type == TYPE_none) lexer_fail_expecting(tokens, "a scalar type of up to 64 bits");
    lexer_next(tokens);
    do {
        binding made = {.name = lexer_name(tokens, d->strings)};
        made.value = (operand){.row = FIRST_VIRTUAL_ROW + (int32_t)d->register_count,
                               .bits = types[type].bits};
        if (lexer_accept(tokens, "<")) {
            made.count = lexer_integer(tokens, 1, MOST_REGISTERS);
            lexer_expect(tokens, ">");
            char family[256]; /* r<4> and r may both be declared */
            g_snprintf(family, sizeof family, "%s<", made.name);
            made.name = g_string_chunk_insert(d->strings, family);
        }
        d->register_count += MAX(made.count, 1);
        if (d->register_count > MOST_REGISTERS) lexer_fail(tokens, "too many registers");
        bind(d, made);
    } while (lexer_accept(tokens, ","));
}

static uint32_t reserve(decoder *d, uint32_t *used, uint32_t most, const variable *declared) {
    const uint64_t offset = round_up(*used, declared->alignment);
    if (offset + declared->size > most) {
        lexer_fail(&d->tokens, "'%.60s' passes the limit of %u bytes", declared->name, most);
    }
    *used = offset + declared->size;
    return offset;
}

/* Local variables lie in the frame, and so do the parameters of calls. */
static uint32_t bind_in_frame(decoder *d, const variable *declared) {
    routine *current = d->routine;
    const uint32_t offset = reserve(d, &current->frame_size, MOST_FRAME_BYTES, declared);
    const operand address = {.row = current->frame_row, .offset = (int32_t)offset, .bits = 64};
    bind(d, (binding){declared->name, SPACE_LOCAL, address, .size = declared->size});
    return offset;
}

static operand shared_address(decoder *d, uint32_t number) {
    return constant_operand(d, shared_variable_address(number));
}

static uint32_t add_shared(decoder *d, const variable *declared) {
    if (declared->linkage == LINK_EXTERN) return SHARED_DYNAMIC;
    if (d->kernel->shared->len == MOST_SHARED_VARIABLES)
        lexer_fail(&d->tokens, "too many shared variables");
    reserve(d, &d->kernel->static_shared_bytes, MOST_SHARED_BYTES, declared);
    const shared_variable added = {name_of_variable("the shared variable", declared->name),
                                   declared->size};
    return g_array_append_val(d->kernel->shared, added)->len - 1;
}

void declare_parameters(decoder *d) {
    const function *declared = d->routine->function;
    d->routine->parameter_offsets = g_new0(uint32_t, declared->parameters->len + 1);
    for (guint i = 0; i < declared->parameters->len; i++) {
        const variable *parameter = &g_array_index(declared->parameters, variable, i);
        uint32_t *offset = &d->routine->parameter_offsets[i];
        if (declared->is_kernel) {
            *offset = reserve(d, &d->kernel->parameter_bytes, MOST_PARAMETER_BYTES, parameter);
            bind(d, (binding){parameter->name, SPACE_PARAM, constant_operand(d, *offset),
                              .size = parameter->size});
        } else {
            *offset = bind_in_frame(d, parameter);
        }
    }
}

bool parse_declaration(decoder *d) {
    lexer *tokens = &d->tokens;
    module *loaded = d->routine->function->module;
    if (lexer_accept(tokens, ".reg")) {
        parse_registers(d);
    } else if (lexer_accept(tokens, ".local") || lexer_accept(tokens, ".param")) {
        const variable declared = variable_parse(tokens, loaded, SPACE_LOCAL);
        bind_in_frame(d, &declared);
    } else if (lexer_accept(tokens, ".shared")) {
        const variable declared = variable_parse(tokens, loaded, SPACE_SHARED);
        bind(d, (binding){declared.name, SPACE_SHARED, shared_address(d, add_shared(d, &declared)),
                          .size = declared.size});
    } else {
        return false;
    }
    lexer_expect(tokens, ";");
    return true;
}

const binding *find_variable(const decoder *d, const char *name) {
    const binding *found = g_hash_table_lookup(d->names, name);
    return found != NULL && found->space != SPACE_GENERIC ? found : NULL;
}

bool find_register(const decoder *d, const char *name, operand *found) {
    const binding *single = g_hash_table_lookup(d->names, name);
    if (single != NULL) {
        *found = single->value;
        return single->space == SPACE_GENERIC;
    }
    char family[256];
    size_t stem = strlen(name);
    while (stem > 0 && g_ascii_isdigit(name[stem - 1])) stem--;
    if (name[stem] == '\0' || stem + 2 > sizeof family) return false;
    memcpy(family, name, stem);
    family[stem] = '<', family[stem + 1] = '\0';
    const binding *several = g_hash_table_lookup(d->names, family);
    const uint64_t index = g_ascii_strtoull(name + stem, NULL, 10);
    if (several == NULL || index >= several->count) return false;
    *found = several->value;
    found->row += (int32_t)index;
    return true;
}

static operand module_variable_address(decoder *d, variable *declared) {
    if (declared->space == SPACE_GLOBAL) {
        const region *storage = variable_storage(declared, d->tokens.way_out.error);
        if (storage == NULL) longjmp(d->tokens.way_out.to, 1);
        return constant_operand(d, storage->address);
    }
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(d->shared_numbers, declared));
    if (number == 0) number = add_shared(d, declared);
    g_hash_table_insert(d->shared_numbers, declared, GUINT_TO_POINTER(number));
    return shared_address(d, number);
}

bool find_address(decoder *d, const char *name, operand *found, space *in_space) {
    const binding *own = find_variable(d, name);
    if (own != NULL) {
        *found = own->value, *in_space = own->space;
        return true;
    }
    const module *loaded = d->routine->function->module;
    variable *declared = module_variable(loaded, name);
    if (declared != NULL) {
        *found = module_variable_address(d, declared), *in_space = declared->space;
        return true;
    }
    function *target = module_function(loaded, name);
    if (target == NULL) return false;
    target->is_address_taken = true;
    *found = constant_operand(d, (uintptr_t)target), *in_space = SPACE_GENERIC;
    return true;
}
