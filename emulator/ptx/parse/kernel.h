/* A decoded kernel: its instructions, and those of every function that it can call, in one array.
 *
 * A register is a row of 32 values, one for each lane of a warp. Each function has rows of its own
 * in the warp's file. Immediates and the addresses of variables are rows too, which all warps
 * share, so that an instruction need not care what its operands are. */
#ifndef SEAM_PTX_KERNEL_H
#define SEAM_PTX_KERNEL_H

#include "emulator/ptx/parse/module.h"

enum { WARP_SIZE = 32, MOST_OPERAND_GROUPS = 6, SINK_ROW = 0 };

typedef uint32_t lane_mask;
#define ALL_LANES UINT32_MAX
#define LANE_BIT(lane) (UINT32_C(1) << (lane))
#define FIRST_LANE(lanes) __builtin_ctz(lanes)
#define FOR_LANES(lane, lanes)                                                                     \
    for (lane_mask rest_##lane = (lanes), lane;                                                    \
         rest_##lane != 0 && ((lane) = FIRST_LANE(rest_##lane), true);                             \
         rest_##lane &= rest_##lane - 1)

typedef uint64_t row[WARP_SIZE];

typedef struct operand {
    int32_t row;     /* a register; or if negative, the complement of a constant's number */
    int32_t offset;  /* added to an address */
    uint8_t bits;    /* of the register, as declared */
    bool is_negated; /* a predicate written as !p */
} operand;

/* How an access takes part in synchronization. */
typedef enum strength {
    STRENGTH_PLAIN,
    STRENGTH_PEEK,   /* a plain load that tests a word which atomics update */
    STRENGTH_BLOCK,  /* atomic within its block */
    STRENGTH_DEVICE, /* atomic, relaxed or volatile */
} strength;

/* How unset bits pass from an instruction's sources to its result. */
typedef enum unset_rule {
    UNSET_MIXES,   /* any spoils the whole result */
    UNSET_CARRIES, /* each spoils the bits from its own upwards */
    UNSET_BITWISE, /* each spoils its own bit */
    UNSET_AND,     /* the same, unless the other operand decides the bit */
    UNSET_OR,
    UNSET_MOVES,   /* they move as the bits of the first source do */
    UNSET_MOVES_2, /* of the first two sources */
    UNSET_BY_HANDLER,
} unset_rule;

typedef struct warp warp;
typedef struct instruction instruction;

/* Executes one instruction for some lanes of a warp. */
typedef void handler(warp *w, const instruction *in, lane_mask lanes);

struct instruction {
    handler *execute;
    operand *results, *sources; /* one array, with the results first */
    operand guard;              /* @p; its row is SINK_ROW if there is none */
    uint32_t detail;            /* a branch's target, a callee, or whatever the opcode prepared */
    modifier_set modifiers;
    uint16_t result_count, source_count;
    uint8_t group_sizes[MOST_OPERAND_GROUPS]; /* of the operands as written; {a, b} is one group */
    uint8_t types[4];
    uint8_t space, strength, unset_rule;
    bool polls; /* reads a word that others may change, and a branch depends on the value */
    const struct opcode *opcode;
    uint32_t location;
    size_t position; /* in the PTX text */
};

#define HAS(in, name) modifier_is_in(&(in)->modifiers, MODIFIER_##name)

static inline const type_facts *type_of(const instruction *in, int index) {
    return &types[in->types[index]];
}

/* A place in the source. Number 0 of a kernel stands for none. */
typedef struct location {
    const module *module;
    const char *file; /* NULL without line information */
    uint32_t line;
    uint32_t caller; /* the location at which this one was inlined, or 0 */
    bool is_library; /* in a header of the toolkit or the system */
} location;

/* One function's share of a kernel. */
typedef struct routine {
    const function *function;
    uint32_t entry;
    uint32_t first_row, row_count;
    int32_t frame_row; /* holds where each lane's local variables and parameters start */
    uint32_t frame_size;
    uint32_t *parameter_offsets;
} routine;

typedef struct shared_variable {
    const char *name; /* for reports */
    uint32_t size;
} shared_variable;

/* The first two shared variables of every kernel. */
enum { SHARED_RESERVED, SHARED_DYNAMIC };

typedef struct special_use {
    const struct special_register *special;
    int32_t row;
} special_use;

typedef struct kernel {
    const function *function;
    GArray *code;                /* of instruction */
    GArray *operands;            /* of operand */
    GArray *constants;           /* of row */
    GArray *locations;           /* of location */
    GArray *shared;              /* of shared_variable */
    GArray *specials;            /* of special_use */
    GPtrArray *routines;         /* the kernel's own is the first */
    GHashTable *routine_numbers; /* by function, plus 1 */
    GHashTable *reachable;       /* see kernel_reaches */
    uint32_t row_count;
    uint32_t parameter_bytes, static_shared_bytes, local_bytes;
    bool polls; /* some instruction does */
} kernel;

static inline const instruction *kernel_code(const kernel *decoded) {
    return (const instruction *)decoded->code->data;
}

static inline const location *kernel_location(const kernel *decoded, uint32_t number) {
    return &g_array_index(decoded->locations, location, number);
}

/* Decodes it at the first call. */
kernel *kernel_of(function *entry, GError **error);
void kernel_free(kernel *decoded);

/* Whether a thread can go from one instruction to the other, within their function. */
bool kernel_reaches(kernel *decoded, const instruction *from, const instruction *to);

#endif
