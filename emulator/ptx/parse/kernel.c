/* Decodes a kernel's body, and then the body of each function that it can reach. */
#include "emulator/ptx/machine/memory.h"
#include "emulator/ptx/parse/decoder.h"

enum { RECURSION_BYTES = 64 << 10, MOST_LOCAL_BYTES = 1 << 20 };

uint32_t routine_number(decoder *d, const function *callee) {
    kernel *decoded = d->kernel;
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(decoded->routine_numbers, callee));
    if (known != 0) {
        /* Every cycle of calls has one that leads to a routine which is decoded already. */
        d->may_recurse |=
            ((routine *)decoded->routines->pdata[known - 1])->parameter_offsets != NULL;
        return known - 1;
    }
    routine *added = g_new0(routine, 1);
    added->function = callee;
    added->frame_row =
        callee->is_kernel ? constant_operand(d, 0).row : (int32_t)decoded->row_count++;
    g_ptr_array_add(decoded->routines, added);
    g_hash_table_insert(decoded->routine_numbers, (void *)callee,
                        GUINT_TO_POINTER(decoded->routines->len));
    return decoded->routines->len - 1;
}

static void skip_statement(lexer *tokens) {
    while (!lexer_is(tokens, ";") && tokens->kind != TOKEN_END) lexer_next(tokens);
    lexer_expect(tokens, ";");
}

static void add_label_use(decoder *d, const char *name, size_t position) {
    const label_use use = {name, d->scope, d->kernel->code->len - 1, position};
    g_array_append_val(d->label_uses, use);
}

static void parse_after_label(decoder *d, const char *name, size_t position) {
    lexer *tokens = &d->tokens;
    if (lexer_is(tokens, ".callprototype") || lexer_is(tokens, ".calltargets")) {
        skip_statement(tokens); /* a call checks its arguments against the function that it finds */
        return;
    }
    char *key = g_strdup_printf("%u %s", d->scope, name);
    const bool is_table = lexer_is(tokens, ".branchtargets");
    if (!g_hash_table_insert(d->labels, key, GUINT_TO_POINTER(d->kernel->code->len + is_table))) {
        tokens->start = position;
        lexer_fail(tokens, "the label '%.60s' is defined twice", name);
    }
    if (!is_table) return;

    /* The table of brx.idx becomes a run of branches, after one that jumps over them. */
    const guint start = d->kernel->code->len;
    add_branch(d, position);
    do {
        lexer_next(tokens);
        add_branch(d, position);
        add_label_use(d, lexer_name(tokens, d->strings), position);
    } while (lexer_is(tokens, ","));
    lexer_expect(tokens, ";");
    g_array_index(d->kernel->code, instruction, start).detail = d->kernel->code->len;
}

static void parse_statement(decoder *d) {
    lexer *tokens = &d->tokens;
    if (lexer_accept(tokens, "{")) {
        scope_open(d);
    } else if (lexer_accept(tokens, ".loc")) {
        parse_location(d);
    } else if (lexer_is(tokens, ".pragma") || lexer_is(tokens, ";")) {
        skip_statement(tokens);
    } else if (!parse_declaration(d)) {
        const operand guard = parse_guard(d);
        const size_t position = tokens->start;
        if (tokens->kind != TOKEN_NAME) lexer_fail_expecting(tokens, "an instruction");
        const char *name = lexer_name(tokens, d->strings);
        if (guard.row == SINK_ROW && lexer_accept(tokens, ":")) {
            parse_after_label(d, name, position);
            return;
        }
        const char *label = parse_instruction(d, name, position, guard);
        if (label != NULL) add_label_use(d, label, position);
    }
}

static uint32_t find_label(decoder *d, const label_use *use) {
    for (uint32_t s = use->scope; s != 0; s = g_array_index(d->scope_parents, uint32_t, s)) {
        g_autofree char *key = g_strdup_printf("%u %s", s, use->name);
        void *target;
        if (g_hash_table_lookup_extended(d->labels, key, NULL, &target))
            return GPOINTER_TO_UINT(target);
    }
    d->tokens.start = use->position;
    lexer_fail(&d->tokens, "there is no label '%.60s'", use->name);
}

static void point_at_operands(decoder *d, uint32_t from) {
    for (guint i = from; i < d->kernel->code->len; i++) {
        instruction *in = &g_array_index(d->kernel->code, instruction, i);
        in->results =
            (operand *)d->kernel->operands->data + g_array_index(d->first_operands, uint32_t, i);
        in->sources = in->results + in->result_count;
    }
}

static void decode_routine(decoder *d, routine *current) {
    const module *loaded = current->function->module;
    GArray *code = d->kernel->code;
    d->routine = current;
    d->register_count = 0;
    g_array_set_size(d->scope_parents, 1);
    g_array_set_size(d->label_uses, 0);
    g_hash_table_remove_all(d->labels);
    d->tokens.file = loaded->name, d->tokens.source = loaded->text;
    lexer_seek(&d->tokens, current->function->body);
    current->entry = code->len;
    start_locations(d);

    scope_open(d);
    declare_parameters(d);
    lexer_expect(&d->tokens, "{");
    while (!lexer_is(&d->tokens, "}") || d->scope != 1) {
        if (lexer_accept(&d->tokens, "}")) {
            scope_close(d);
        } else {
            parse_statement(d);
        }
    }
    add_return(d);
    scope_close(d);

    for (guint i = 0; i < d->label_uses->len; i++) {
        const label_use *use = &g_array_index(d->label_uses, label_use, i);
        g_array_index(code, instruction, use->instruction).detail = find_label(d, use);
    }
    point_at_operands(d, current->entry);
    instruction *first = &g_array_index(code, instruction, current->entry);
    find_polling_loads(first, code->len - current->entry, d->register_count);
    assign_rows(d, first, code->len - current->entry);
    current->frame_size = round_up(current->frame_size, 32);
    d->kernel->local_bytes += current->frame_size;
    if (d->kernel->local_bytes > MOST_LOCAL_BYTES) lexer_fail(&d->tokens, "too much local memory");
}

static bool decode(decoder *d) {
    if (setjmp(d->tokens.way_out.to) != 0) return false;
    kernel *decoded = d->kernel;
    routine_number(d, decoded->function);
    for (guint i = 0; i < decoded->routines->len; i++)
        decode_routine(d, decoded->routines->pdata[i]);
    for (guint i = 0; i < decoded->code->len; i++) decoded->polls |= kernel_code(decoded)[i].polls;
    if (d->may_recurse) decoded->local_bytes += RECURSION_BYTES;
    /* A handler may look at three sources without asking how many there are. */
    g_array_set_size(decoded->operands, decoded->operands->len + 3);
    point_at_operands(d, 0);
    return true;
}

static void routine_free(void *pointer) {
    g_free(((routine *)pointer)->parameter_offsets);
    g_free(pointer);
}

static kernel *kernel_new(const function *entry) {
    static const shared_variable always[] = {
        [SHARED_RESERVED] = {"the shared memory that CUDA reserves", 1024},
        [SHARED_DYNAMIC] = {"the dynamic shared memory", 0},
    };
    kernel *made = g_new(kernel, 1);
    *made = (kernel){
        .function = entry,
        .code = g_array_new(false, true, sizeof(instruction)),
        .operands = g_array_sized_new(false, true, sizeof(operand), 64),
        .constants = g_array_new(false, false, sizeof(row)),
        .locations = g_array_set_size(g_array_new(false, true, sizeof(location)), 1),
        .shared =
            g_array_append_vals(g_array_new(false, false, sizeof(shared_variable)), always, 2),
        .specials = g_array_new(false, false, sizeof(special_use)),
        .routines = g_ptr_array_new_with_free_func(routine_free),
        .routine_numbers = g_hash_table_new(NULL, NULL),
        .reachable = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .row_count = SINK_ROW + 1,
    };
    return made;
}

kernel *kernel_of(function *entry, GError **error) {
    if (entry->decoded != NULL) return entry->decoded;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(1 << 14);
    g_autoptr(GHashTable) constant_rows = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared_numbers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) forms = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autoptr(GHashTable) latest_locations = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) first_operands = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) bindings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) scope_parents = g_array_new(false, true, sizeof(uint32_t));
    g_autoptr(GHashTable) labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) label_uses = g_array_new(false, false, sizeof(label_use));
    decoder d = {.kernel = kernel_new(entry),
                 .strings = strings,
                 .constant_rows = constant_rows,
                 .shared_numbers = shared_numbers,
                 .forms = forms,
                 .latest_locations = latest_locations,
                 .first_operands = first_operands,
                 .names = names,
                 .bindings = bindings,
                 .scope_parents = scope_parents,
                 .labels = labels,
                 .label_uses = label_uses};
    lexer_init(&d.tokens, entry->module->name, entry->module->text, error);
    if (decode(&d)) {
        entry->decoded = d.kernel;
    } else {
        name_source_line(&d, error);
        kernel_free(d.kernel);
    }
    lexer_clear(&d.tokens);
    return entry->decoded;
}

void kernel_free(kernel *decoded) {
    GArray *arrays[] = {decoded->code,      decoded->operands, decoded->constants,
                        decoded->locations, decoded->shared,   decoded->specials};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++) g_array_unref(arrays[i]);
    g_ptr_array_unref(decoded->routines);
    g_hash_table_unref(decoded->routine_numbers);
    g_hash_table_unref(decoded->reachable);
    g_free(decoded);
}
