/* One instruction and its operands, held to its row in the table of opcodes. */
#include "emulator/ptx/machine/special.h"
#include "emulator/ptx/parse/decoder.h"

enum { MOST_VECTOR = 8, MOST_ARGUMENTS = 1024 };

static operand parse_register(decoder *d) {
    operand found;
    if (d->tokens.kind != TOKEN_NAME || !find_register(d, d->tokens.text->str, &found)) {
        lexer_fail_expecting(&d->tokens, "a declared register");
    }
    lexer_next(&d->tokens);
    return found;
}

static operand parse_predicate(decoder *d) {
    const bool is_negated = lexer_accept(&d->tokens, "!");
    operand predicate = parse_register(d);
    if (predicate.bits != 1) lexer_fail(&d->tokens, "this register is not a predicate");
    predicate.is_negated = is_negated;
    return predicate;
}

operand parse_guard(decoder *d) {
    return lexer_accept(&d->tokens, "@") ? parse_predicate(d) : (operand){.row = SINK_ROW};
}

static operand parse_result(decoder *d) {
    return lexer_accept(&d->tokens, "_") ? (operand){.row = SINK_ROW, .bits = 64}
                                         : parse_register(d);
}

static operand special_operand(decoder *d, const special_register *special) {
    GArray *uses = d->kernel->specials;
    guint i = 0;
    while (i < uses->len && g_array_index(uses, special_use, i).special != special) i++;
    if (i == uses->len) {
        const special_use added = {special, (int32_t)d->kernel->row_count++};
        g_array_append_val(uses, added);
    }
    return (operand){.row = g_array_index(uses, special_use, i).row, .bits = 64};
}

static int32_t parse_offset(lexer *tokens) {
    if (!lexer_accept(tokens, "+") && !lexer_is(tokens, "-")) return 0;
    return (int32_t)lexer_integer(tokens, INT32_MIN, INT32_MAX);
}

/* A variable's address in its own state space, with any offset. */
static operand parse_symbol(decoder *d, space *in_space) {
    operand found;
    if (!find_address(d, d->tokens.text->str, &found, in_space)) {
        lexer_fail(&d->tokens, "'%.60s' is not declared, or not supported", d->tokens.text->str);
    }
    lexer_next(&d->tokens);
    if (__builtin_add_overflow(found.offset, parse_offset(&d->tokens), &found.offset)) {
        lexer_fail(&d->tokens, "this offset is too large");
    }
    return found;
}

/* The type in which a literal is meant: that of the sources, where the instruction has several. */
static type_name literal_type(const instruction *in) {
    return in->types[1] != TYPE_none && in->opcode->role != ROLE_FIRST_TYPE ? in->types[1]
                                                                            : in->types[0];
}

static operand parse_source(decoder *d, instruction *in, bool takes_symbol) {
    lexer *tokens = &d->tokens;
    if (tokens->kind != TOKEN_NAME)
        return constant_operand(d, literal_as(lexer_literal(tokens), literal_type(in)));
    operand found;
    if (!find_register(d, tokens->text->str, &found)) {
        const special_register *special = special_find(tokens->text->str);
        if (special == NULL && !takes_symbol)
            lexer_fail_expecting(tokens, "a declared register or a number");
        space in_space;
        if (special == NULL) return parse_symbol(d, &in_space);
        if (special->value == NULL) {
            if (in->opcode->role != ROLE_MOVE) lexer_fail(tokens, "only mov can read a clock");
            in->execute = read_clock;
            in->unset_rule = UNSET_MIXES;
        }
        found = special_operand(d, special);
    }
    lexer_next(tokens);
    return found;
}

static operand parse_address(decoder *d, instruction *in) {
    lexer *tokens = &d->tokens;
    lexer_expect(tokens, "[");
    operand found;
    if (tokens->kind != TOKEN_NAME) {
        found = constant_operand(d, lexer_integer(tokens, INT64_MIN, INT64_MAX));
    } else if (find_register(d, tokens->text->str, &found)) {
        lexer_next(tokens);
        found.offset = parse_offset(tokens);
        if (in->space == SPACE_PARAM && !d->routine->function->is_kernel) in->space = SPACE_LOCAL;
    } else {
        space in_space;
        found = parse_symbol(d, &in_space);
        if (in->space == SPACE_GENERIC || in->space == SPACE_PARAM) in->space = in_space;
    }
    lexer_expect(tokens, "]");
    return found;
}

static void add_result(decoder *d, instruction *in, operand result) {
    g_array_append_val(d->kernel->operands, result);
    in->result_count++;
}

static void add_source(decoder *d, instruction *in, operand source) {
    g_array_append_val(d->kernel->operands, source);
    in->source_count++;
}

/* One operand, or several in braces. Returns how many. */
static int parse_vector(decoder *d, instruction *in, bool are_results) {
    const bool has_braces = lexer_accept(&d->tokens, "{");
    int count = 0;
    do {
        if (++count > MOST_VECTOR) lexer_fail(&d->tokens, "too many operands in braces");
        if (are_results) {
            add_result(d, in, parse_result(d));
        } else {
            add_source(d, in, parse_source(d, in, !has_braces && in->opcode->role == ROLE_MOVE));
        }
    } while (has_braces && lexer_accept(&d->tokens, ","));
    if (has_braces) lexer_expect(&d->tokens, "}");
    return count;
}

/* opcode.h says what each letter stands for. */
static int parse_group(decoder *d, instruction *in, char letter, const char **label) {
    switch (letter) {
    case 'D':
    case 'S': return parse_vector(d, in, letter == 'D');
    case 'd': add_result(d, in, parse_result(d)); break;
    case 'e':
        add_result(d, in, parse_result(d));
        if (lexer_accept(&d->tokens, "|")) add_result(d, in, parse_result(d));
        break;
    case 'p':
        add_source(d, in,
                   lexer_is(&d->tokens, "!") ? parse_predicate(d) : parse_source(d, in, false));
        break;
    case 'i':
        add_source(d, in, constant_operand(d, lexer_integer(&d->tokens, 0, INT32_MAX)));
        break;
    case 'm': add_source(d, in, parse_address(d, in)); break;
    case 'l': *label = lexer_name(&d->tokens, d->strings); break;
    default: add_source(d, in, parse_source(d, in, letter == 'a'));
    }
    return 1;
}

static const char *parse_operands(decoder *d, instruction *in) {
    const char *label = NULL;
    bool are_optional = false;
    int group = 0;
    for (const char *letter = in->opcode->operands; *letter != '\0'; letter++) {
        are_optional |= *letter == '?';
        if (*letter == '?') continue;
        if (are_optional && lexer_is(&d->tokens, ";")) break;
        if (group > 0) lexer_expect(&d->tokens, ",");
        in->group_sizes[group++] = parse_group(d, in, *letter, &label);
    }
    return label;
}

/* Each becomes two sources: its address in the frame, and its size. */
static int parse_arguments(decoder *d, instruction *in) {
    lexer *tokens = &d->tokens;
    lexer_expect(tokens, "(");
    int count = 0;
    for (; !lexer_accept(tokens, ")"); count++) {
        if (count > 0) lexer_expect(tokens, ",");
        if (count == MOST_ARGUMENTS) lexer_fail(tokens, "too many arguments");
        const binding *argument = find_variable(d, tokens->text->str);
        if (argument == NULL || argument->space != SPACE_LOCAL)
            lexer_fail_expecting(tokens, "a .param variable");
        add_source(d, in, argument->value);
        add_source(d, in, constant_operand(d, argument->size));
        lexer_next(tokens);
    }
    return count;
}

static void link_call(decoder *d, instruction *in, const function *callee) {
    if (callee->body == 0) {
        in->execute = system_call_find(callee->name, in);
        if (in->execute != NULL) return;
        lexer_fail(&d->tokens, "the function '%.200s' is defined nowhere, or not supported",
                   callee->name);
    }
    if (callee->is_kernel) lexer_fail(&d->tokens, "a kernel cannot be called");
    in->detail = routine_number(d, callee);
}

static void link_call_targets(decoder *d) {
    g_autoptr(GPtrArray) targets = module_call_targets(d->routine->function->module);
    for (guint i = 0; i < targets->len; i++) routine_number(d, targets->pdata[i]);
}

/* call (result), function, (arguments), prototype. The last source is the function's address. */
static void parse_call(decoder *d, instruction *in) {
    lexer *tokens = &d->tokens;
    if (lexer_is(tokens, "(")) {
        const int results = parse_arguments(d, in);
        if (results > 1) lexer_fail(tokens, "a function can have only one result");
        in->group_sizes[0] = results;
        lexer_expect(tokens, ",");
    }
    const function *callee = module_function(d->routine->function->module, tokens->text->str);
    const operand address =
        callee != NULL ? constant_operand(d, (uintptr_t)callee) : parse_register(d);
    if (callee != NULL) lexer_next(tokens);
    while (lexer_accept(tokens, ",")) {
        if (lexer_is(tokens, "(")) {
            if (in->source_count > 2 * in->group_sizes[0])
                lexer_fail_expecting(tokens, "a prototype");
            parse_arguments(d, in);
        } else {
            lexer_name(tokens, d->strings);
        }
    }
    add_source(d, in, address);
    if (callee != NULL) {
        link_call(d, in, callee);
    } else {
        link_call_targets(d);
    }
}

static instruction start_instruction(decoder *d, const char *spelling, size_t position) {
    instruction *form = g_hash_table_lookup(d->forms, spelling);
    if (form == NULL) {
        char problem[200];
        form = g_new0(instruction, 1);
        g_hash_table_insert(d->forms, (char *)spelling, form);
        if (!opcode_match(spelling, form, problem, sizeof problem)) {
            d->tokens.start = position;
            lexer_fail(&d->tokens, "%s", problem);
        }
    }
    instruction started = *form;
    started.position = position;
    started.location = d->location;
    g_array_append_val(d->first_operands, d->kernel->operands->len);
    return started;
}

const char *parse_instruction(decoder *d, const char *spelling, size_t position, operand guard) {
    instruction in = start_instruction(d, spelling, position);
    in.guard = guard;
    const guint first = d->kernel->operands->len;
    const char *label = NULL;
    if (in.opcode->role == ROLE_CALL) {
        parse_call(d, &in);
    } else {
        label = parse_operands(d, &in);
    }
    if (!lexer_is(&d->tokens, ";")) lexer_fail_expecting(&d->tokens, "';'");
    if (in.opcode->prepare != NULL) {
        in.results = &g_array_index(d->kernel->operands, operand, first);
        in.sources = in.results + in.result_count;
        const char *problem = in.opcode->prepare(&in);
        if (problem != NULL) lexer_fail(&d->tokens, "%.60s: %s", spelling, problem);
    }
    lexer_next(&d->tokens);
    g_array_append_val(d->kernel->code, in);
    return label;
}

void add_branch(decoder *d, size_t position) {
    const instruction in = start_instruction(d, "bra", position);
    g_array_append_val(d->kernel->code, in);
}

void add_return(decoder *d) {
    const instruction in = start_instruction(d, "ret", d->tokens.start);
    g_array_append_val(d->kernel->code, in);
}
