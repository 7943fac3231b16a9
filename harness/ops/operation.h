/* An operation is data, plus a reference. One descriptor serves built-in operations and users'. */
#ifndef SEAM_OPS_OPERATION_H
#define SEAM_OPS_OPERATION_H

#include "harness/core/random.h"
#include "harness/core/text.h"
#include "harness/ops/signature.h"
#include "harness/ops/workload.h"

typedef struct test_case test_case;
typedef struct launcher launcher;
typedef struct launched launched;

/* One output of one call. */
typedef struct output_spec {
    const char *name;
    tensor_desc desc;
    bool is_count;    /* the count that cuts the other outputs */
    bool is_cut;      /* only the first `count` positions along `cut_axis` hold anything */
    int cut_axis;     /* see `is_cut` */
    bool keeps_bits;  /* moved data, in which NaN payloads and the sign of zero matter */
    bool is_in_place; /* lies over input `over_input` */
    int over_input;   /* see `is_in_place` */
} output_spec;

typedef struct setting_spec {
    const char *name;         /* NULL if the operation has no such setting */
    const char *const *words; /* NULL for a number */
    int64_t most;
} setting_spec;

/* What an exact operation does with its elements, which decides the values that it may get. */
typedef enum domain {
    DOMAIN_MOVE, /* copies or compares bits: anything, signalling NaNs too */
    DOMAIN_ORDER,
    DOMAIN_SUM,
    DOMAIN_PRODUCT,
    DOMAIN_DIFFERENCE
} domain;

/* What a planned case is for. */
typedef enum aim {
    AIM_FREE,  /* crossing every setting with every other */
    AIM_END,   /* a sweep of lengths: the last element must decide the result */
    AIM_PLACE, /* a sweep of positions: the element at `at` must */
    AIM_DEPTH  /* a large case: every part of the input must */
} aim;

typedef struct case_goal {
    aim aim;
    int pattern;   /* which of the operation's patterns for that aim, modulo how many it has */
    int64_t swept; /* the value for its size parameter, or 0 to draw one */
} case_goal;

/* An exact operation moves, compares or folds elements. Its inputs may hold any bits, unless they
 * declare their values; its reference works in the call's own types; and no allowance is made. */
typedef struct exact_hooks {
    setting_spec patterns[3]; /* two of its own, and the first one's successor past `split` */
    domain domain;
    bool only_copies; /* never computes or compares, so even subnormals must survive */
    bool takes_pair;  /* two tensors that are usually alike */
    bool has_runs;    /* keys cut each line into runs */
    int sweeps;       /* how often each length is visited */
    int expense;      /* per element, where most are 1; the plan shrinks to match */

    /* The rest is optional. */

    domain (*domain_of)(const request *call); /* in place of `domain` */
    bool (*takes_nan)(const request *call);
    request_rule out_type_rule; /* absent if the output type is never a choice */

    /* How far the terms of a sum may add up, where the output type does not say. */
    double (*sum_budget)(const request *call);

    /* Shapes the input that the signature leaves free. */
    void (*shape_other)(test_case *test);

    /* Why a setting's value makes no sense here, beyond the common rules. */
    const char *(*why_invalid)(const test_case *test, int which);

    /* Whether the parameters keep the promises that planned cases make. */
    bool (*is_fair)(const request *call);

    /* Gives the required parameters their commonest values beside a size parameter of `size`. */
    void (*set_usual_params)(request *call, int64_t size);

    /* Draws the real parameters and the patterns, and bends the fill to the goal. */
    void (*choose)(test_case *test, const case_goal *wanted, rng *random);

    /* Replaces the common fill of the main input. Marks come after it. */
    void (*fill)(const test_case *test, const tensor *main);

    /* Fills the other input, and brings all values within what the operation may be given. */
    void (*finish)(const test_case *test, const tensor *inputs);

    /* Where several answers are right: rewrites each element of `expected` for which the
     * observed one is right too. Called only after a difference. */
    void (*accept_equivalent)(const experiment *data, const tensor *observed,
                              const tensor *expected);

    /* Replaces the comparison altogether. It may launch further calls. */
    bool (*judge)(const experiment *data, launcher *on, const launched *result, verdict *outcome);
} exact_hooks;

#define FLOAT_TYPES "f16 bf16 f32 f64"
#define INDEX_TYPES "i32 u32 i64 u64"
#define REAL_TYPES "i8 u8 i16 u16 " INDEX_TYPES " " FLOAT_TYPES
#define ALL_TYPES REAL_TYPES " c64 c128"
#define CLASSIC_RANKS(least) .least_batch_rank = (least), .most_batch_rank = SEAM_MAX_RANK

/* Where a user's operation came from. */
typedef struct definition {
    const char *path; /* as the user gave it */
    const char *sha1;
} definition;

/* While a parameter has a certain word, one input has another shape. */
typedef struct signature_variant {
    const char *param, *word;
    const char *input; /* as in a signature: "indices: I[J]" */
} signature_variant;

typedef struct operation {
    seam_op declared; /* the text form. The supervisor's copy has no functions. */

    /* What the text form cannot say. All of it is optional. */
    param_spec params[MAX_PARAMS]; /* these come before the declared ones */
    int main_input;                /* its type and shape stand for the call's */
    int least_batch_rank, most_batch_rank;
    const char *axis_param;     /* picks the axis, among those of `...`, that it works along */
    bool works_on_rows;         /* or that is always the last */
    const char *in_place_param; /* its words are none, then the input to write over, or all */
    const char *special_param;  /* says what special values mean */
    seam_type default_type;     /* of the main input in the plain call */
    request_rule shapes_rule;   /* what else the shapes must meet */
    int (*adjust_outputs)(const request *call, output_spec *outputs, int count);
    signature_variant variant;
    const char *tiled;    /* the extents that kernels cut into tiles, if there are many others */
    const char *overhead; /* counts like `work` in a case's cost, and is no part of the FLOP/s */
    workload_family benchmarks;
    const exact_hooks *hooks;

    /* For the allowance, without those hooks. */
    const char *terms; /* how many an output draws on, which is otherwise probed */
    bool frees_nan;    /* anything goes where the reference gives NaN, and nowhere else */
    int (*operand_digits)(const request *call); /* fewer than the type has, or 0 */

    /* The magnitude of what a right kernel may form and cancel again, where no change of the inputs
     * shows it. The inputs are in f64. */
    double (*cancelled)(const request *call, const tensor *inputs);

    /* One of the eleven of the first release: plug-ins need not claim it, its ids name no tensors,
     * and its plan has no bound on its cost. */
    bool classic;

    definition origin; /* no path for a built-in operation */
    bool has_where, has_accept;
    bool warns_of_unchecked_types;

    /* Filled in from the above. */
    const char *name;
    int index; /* in the registry, or -1 */
    bool is_builtin;
    signature signature;
    int param_count;
    int axis_index, in_place_index, special_index; /* of those parameters, or -1 */
    const setting_spec *settings;
    GPtrArray *allocations;
} operation;

/* Completes a copy of the descriptor, or says what is wrong with its text. */
operation *operation_compile(const operation *descriptor, GError **error);
void operation_free(operation *op);

/* The parameter's position, or -1. */
int operation_find_param(const operation *op, const char *name);

/* The first parameter that is swept like an extent, or -1. */
int operation_size_param(const operation *op);

static inline const tensor_pattern *operation_input(const operation *op, int input) {
    return &op->signature.inputs[input];
}

/* Whether the input has the exact fills and marks, and not the declared ones. */
static inline bool operation_input_is_exact(const operation *op, int input) {
    return op->hooks && operation_input(op, input)->values.kind == VALUES_ANY;
}

#endif
