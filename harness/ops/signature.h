/* An operation's text form, parsed: its tensors, types, extents, parameters and values. */
#ifndef SEAM_OPS_SIGNATURE_H
#define SEAM_OPS_SIGNATURE_H

#include "harness/core/tensor.h"
#include "harness/ops/expression.h"

enum {
    MAX_INPUTS = 8,
    MAX_DECLARED_OUTPUTS = 4,
    MAX_OUTPUTS = MAX_DECLARED_OUTPUTS + 1, /* and a count */
    MAX_PARAMS = 16,
    MAX_PARAM_VALUES = 32,
    MAX_EXTENTS = 12,
    MAX_TYPE_VARIABLES = 8,
    MAX_TYPE_ROWS = 32,
    MAX_SPECIAL_VALUES = 4,
    MAX_LEVELS = 128,   /* of all types and listed parameters together, */
    MAX_CONFIGS = 20000 /* and their combinations */
};

/* A dimension is any size of a call: an axis of `...`, a named extent, or a size parameter. */
enum {
    FIRST_EXTENT_DIMENSION = MAX_RANK,
    FIRST_PARAM_DIMENSION = FIRST_EXTENT_DIMENSION + MAX_EXTENTS,
    DIMENSION_COUNT = FIRST_PARAM_DIMENSION + MAX_PARAMS
};
#define DIMENSION_BIT(dimension) (UINT64_C(1) << (dimension))

#define TYPE_BIT(type) (1u << (type))

/* As a request's `out_type`: whatever the operation gives by default. */
#define DEFAULT_TYPE SEAM_TYPE_COUNT

/* A rule gives the reason why a request is not legal, or NULL. */
typedef const char *(*request_rule)(const request *call);

typedef enum param_kind { PARAM_WORD, PARAM_INTEGER, PARAM_REAL, PARAM_BOOLEAN } param_kind;

typedef struct param_spec {
    const char *name;
    param_kind kind;
    const char *const *words; /* its values, if they are listed; the first legal is the default */
    request_rule rule; /* optional; it may read the inputs and the parameters up to this one */
    bool required;
    bool is_size; /* an integer that is swept and shrunk like an extent */

    bool takes_unlisted;            /* the list is only what the suites try */
    const expression *least, *most; /* of a size, or NULL */
    int level_count;                /* of `words` */
    const double *levels;           /* what a request holds for each */
} param_spec;

typedef enum value_kind {
    VALUES_ANY,
    VALUES_RANGE,
    VALUES_INDEX,
    VALUES_FLAGS,
    VALUES_PERMUTATION,
    VALUES_OFFSETS,
    VALUES_PARTITION
} value_kind;

/* What an input may hold. Order and distinctness hold along its last axis. */
typedef struct value_spec {
    value_kind kind;
    const expression *low, *high; /* of a range; the other kinds have their size in `high` */
    bool is_sorted;
    bool goes_far; /* with no range, it also gets magnitudes whose squares do not fit an f16 */
    int special_count;
    double specials[MAX_SPECIAL_VALUES];
} value_spec;

typedef struct tensor_pattern {
    const char *name;
    int type_variable; /* or -1, and then `type` says */
    seam_type type;
    unsigned types; /* a bit for each that it can have */
    bool has_batch; /* starts with `...` */
    bool is_free;   /* `[*]`: a hook gives its shape */
    bool is_optional;
    const expression *on_axis; /* `...@J`: its extent on the axis that the operation works along */
    int axis_count;            /* after the batch */
    const expression *axes[MAX_RANK];
    int cut_axis; /* among those, the one written `<=`; or -1 */
    value_spec values;
} tensor_pattern;

/* Variables that take their types together: `rows[r][i]` is a type of `variables[i]`. */
typedef struct type_group {
    int variable_count, row_count;
    int variables[MAX_TYPE_VARIABLES];
    seam_type rows[MAX_TYPE_ROWS][MAX_TYPE_VARIABLES];
} type_group;

typedef enum exactness { EXACT_NONE, EXACT_BITS, EXACT_INTEGERS } exactness;

typedef struct signature {
    int input_count, least_input_count, output_count; /* a count is not among these outputs */
    tensor_pattern inputs[MAX_INPUTS], outputs[MAX_DECLARED_OUTPUTS];
    bool has_batch, has_count;
    int extent_count, variable_count, group_count;
    const char *extents[MAX_EXTENTS + 1], *variables[MAX_TYPE_VARIABLES + 1]; /* end in NULL */
    unsigned variable_types[MAX_TYPE_VARIABLES];
    type_group groups[MAX_TYPE_VARIABLES];
    uint64_t may_be_empty, tiled; /* a bit for each dimension */
    exactness exact;
    const expression *work, *overhead, *terms; /* or NULL */
    tensor_pattern variant;                    /* of the input with its name, if it has one */
} signature;

/* Each parses one of the operation's texts into its `signature` or `params`, in this order. */
bool parse_types(operation *op, GError **error);
bool parse_param_lists(operation *op, GError **error);
bool parse_signature(operation *op, GError **error);
bool parse_param_ranges(operation *op, GError **error);
bool parse_values(operation *op, GError **error);
bool parse_variant(operation *op, GError **error);

#endif
