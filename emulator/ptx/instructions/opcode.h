/* The table of instructions. Each file in this folder holds the rows for one subject, beside the
 * functions that execute them. The first row that fits an instruction's spelling is taken, so a
 * fast form stands before the general one.
 *
 * To add an instruction, write a handler and a row, and a line in tests/ptx/instructions.def. */
#ifndef SEAM_PTX_OPCODE_H
#define SEAM_PTX_OPCODE_H

#include "emulator/ptx/parse/kernel.h"

/* What the decoder must know about an instruction. */
typedef enum role {
    ROLE_ORDINARY,
    ROLE_FIRST_TYPE, /* has several types, and its literals are of the first */
    ROLE_MOVE,
    ROLE_LOAD, /* these three have the address as their first source */
    ROLE_STORE,
    ROLE_ATOMIC,
    ROLE_BRANCH,
    ROLE_CALL,
    ROLE_END, /* no next instruction follows it */
} role;

struct gathering;

typedef struct opcode {
    const char *name;

    /* Groups of alternatives, such as "rn|rz". A group in brackets may be left out. Types must
     * come in this order; modifiers may come in any, before or after the types. */
    const char *types;
    const char *modifiers;

    /* A letter for each operand. Those after "?" may be left out.
     *   d  a result            D  one, or several in braces     e  one, or two as in p|q
     *   s  a source            S  one, or several in braces     a  one, or a variable's address
     *   p  a predicate or its negation      i  a literal integer
     *   m  [address+offset]                 l  a label */
    const char *operands;

    handler *execute;
    unset_rule unset_rule;

    /* Optional. Finishes a decoded instruction, and returns NULL or what is wrong with it. */
    const char *(*prepare)(instruction *in);
    role role;

    /* For an instruction whose `execute` is `gather`: what to do once all its lanes are there. */
    void (*collective)(warp *w, const instruction *in, lane_mask lanes,
                       const struct gathering *all);
} opcode;

#define INTEGERS "u16|u32|u64|s16|s32|s64"
#define BITS "b16|b32|b64"
#define ROUNDINGS "rn|rz|rm|rp"

/* Each ends with a row of zeros. */
extern const opcode integer_opcodes[], bit_opcodes[], float_opcodes[], convert_opcodes[],
    compare_opcodes[], move_opcodes[], memory_opcodes[], atomic_opcodes[], async_opcodes[],
    control_opcodes[], barrier_opcodes[], collective_opcodes[], matrix_opcodes[];
extern const opcode *const opcode_tables[];

/* Fills in what the spelling of an instruction, such as "ld.global.v2.f32", says. */
bool opcode_match(const char *spelling, instruction *form, char *problem, size_t problem_size);

/* The handler for a call of printf, malloc and their kin, or NULL. */
handler *system_call_find(const char *name, const instruction *call);

handler read_clock, do_nothing;

#endif
