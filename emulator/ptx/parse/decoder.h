/* What the files that decode a kernel share. */
#ifndef SEAM_PTX_DECODER_H
#define SEAM_PTX_DECODER_H

#include "emulator/ptx/instructions/opcode.h"

/* Until a function's registers have their rows, an operand holds this plus its register's number.
 */
enum { FIRST_VIRTUAL_ROW = 1 << 24, MOST_REGISTERS = 1 << 20 };

/* What a name means in the scope that declares it. */
typedef struct binding {
    const char *name;
    space space;    /* SPACE_GENERIC for registers */
    operand value;  /* the first register, or the variable's address */
    uint32_t count; /* of the registers in name<count>, or 0 */
    uint32_t size;  /* of a variable */
    uint32_t scope;
    struct binding *hidden; /* by this one */
} binding;

typedef struct label_use {
    const char *name;
    uint32_t scope, instruction;
    size_t position;
} label_use;

typedef struct decoder {
    lexer tokens;
    kernel *kernel;
    GStringChunk *strings;
    GHashTable *constant_rows;  /* by value */
    GHashTable *shared_numbers; /* by variable of a module */
    GHashTable *forms;          /* by spelling */
    GHashTable *latest_locations;
    GArray *first_operands; /* of each instruction, since the operands move as they grow */
    bool may_recurse;

    /* The function in hand. */
    routine *routine;
    GHashTable *names;   /* bindings by name */
    GPtrArray *bindings; /* those in scope, in order */
    GArray *scope_parents;
    GHashTable *labels; /* instruction numbers by "SCOPE NAME" */
    GArray *label_uses;
    uint32_t scope, register_count, location;
} decoder;

/* scope.c */
operand constant_operand(decoder *d, uint64_t value);
void scope_open(decoder *d);
void scope_close(decoder *d);
void declare_parameters(decoder *d);
bool parse_declaration(decoder *d); /* false if none starts here */
const binding *find_variable(const decoder *d, const char *name);
bool find_register(const decoder *d, const char *name, operand *found);
bool find_address(decoder *d, const char *name, operand *found, space *in_space);

/* statement.c */
operand parse_guard(decoder *d);
/* Returns the label that it names, or NULL. */
const char *parse_instruction(decoder *d, const char *spelling, size_t position, operand guard);
void add_branch(decoder *d, size_t position);
void add_return(decoder *d);

/* kernel.c: the number of the routine, which is decoded later if it is new. */
uint32_t routine_number(decoder *d, const function *callee);

/* locations.c */
void parse_location(decoder *d);
void start_locations(decoder *d);
void name_source_line(const decoder *d, GError **error); /* adds it to an error in the PTX */

/* analysis.c and registers.c, for a function's instructions once all are parsed */
void find_polling_loads(instruction *code, uint32_t count, uint32_t register_count);
void assign_rows(decoder *d, instruction *code, uint32_t count);

#endif
