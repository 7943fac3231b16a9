/* What each operation takes and gives, and a request: one legal call of it, without the data. */
#ifndef SEAM_OPS_OPERATION_H
#define SEAM_OPS_OPERATION_H

#include "harness/core/random.h"
#include "harness/core/tensor.h"
#include "harness/core/text.h"
#include "harness/ops/workload.h"

#include <seam/fold.h>

enum { MAX_INPUTS = 2, MAX_OUTPUTS = 3, MAX_PARAMS = 8 };

#define TYPE_BIT(type) (1u << (type))
enum {
    REAL_TYPES = TYPE_BIT(SEAM_C64) - 1,
    ALL_TYPES = TYPE_BIT(SEAM_TYPE_COUNT) - 1,
    INDEX_TYPES = TYPE_BIT(SEAM_I32) | TYPE_BIT(SEAM_U32) | TYPE_BIT(SEAM_I64) | TYPE_BIT(SEAM_U64),
};

/* As a request's `out_type`: whatever the operation gives by default. */
#define DEFAULT_TYPE SEAM_TYPE_COUNT

typedef struct request request;

/* A rule gives the reason why a request is not legal, or NULL. */
typedef const char *(*request_rule)(const request *call);

typedef enum param_kind {
    PARAM_WORD,   /* one of `words` */
    PARAM_CHOICE, /* an integer, one of those spelt in `words` */
    PARAM_INTEGER,
    PARAM_REAL
} param_kind;

typedef struct param_spec {
    const char *name;
    param_kind kind;
    const char *const *words;
    request_rule rule; /* optional; it may read the inputs and the parameters up to this one */
    bool required;
} param_spec;

typedef struct input_spec {
    const char *name;
    unsigned types;
    int least_rank, most_rank;
    bool optional;
} input_spec;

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

typedef struct test_case test_case;
typedef struct launcher launcher;
typedef struct launched launched;

typedef struct setting_spec {
    const char *name;         /* NULL if the operation has no such setting */
    const char *const *words; /* NULL for a number */
    int64_t most;
} setting_spec;

/* What the operation does with its elements, which decides the values that it may be given. */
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
    int round;     /* of the sweeps that visit the same length */
    int64_t swept; /* the value for `swept_param`, or 0 to draw one */
} case_goal;

typedef struct operation {
    const char *name;
    const char *summary;
    uint32_t since_abi; /* an older plug-in is never offered it; 0 for those of the first release */
    input_spec inputs[MAX_INPUTS];
    int main_input; /* the one whose type and shape stand for the call's */
    param_spec params[MAX_PARAMS];
    request_rule shapes_rule;   /* optional: how the inputs must agree */
    request_rule out_type_rule; /* absent if the output type is never a choice */
    int (*outputs)(const request *call, output_spec *outputs); /* fills them in; returns how many */

    setting_spec patterns[2];
    domain domain;      /* unless `combine` says sum or product */
    bool works_on_rows; /* with no `axis` parameter: along the last axis, not over all */
    bool only_copies; /* never computes or compares with its values, so even subnormals must survive
                       */
    bool takes_pair;  /* two tensors that are usually alike */
    bool has_runs;    /* keys cut each line into runs */

    /* The main input's types are a claim, so one on which no case ran draws a warning. */
    bool warns_of_unchecked_types;

    seam_type default_type;  /* the type that is swept with every default, as benchmarks run it */
    int sweeps;              /* how often each length is visited */
    int expense;             /* per element, where most are 1; the plan shrinks to match */
    const char *swept_param; /* an integer parameter that is swept like a size */

    /* Every hook is optional. */

    /* Gives the other input its shape, from the main one. */
    void (*shape_other)(test_case *test);

    /* Why a setting's value makes no sense here, beyond the common rules. */
    const char *(*why_invalid)(const test_case *test, int which);

    /* Whether the parameters keep the promises that planned cases make. */
    bool (*is_fair)(const request *call);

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

    workload_family benchmarks;
} operation;

struct request {
    const operation *op;
    int input_count;
    tensor_desc inputs[MAX_INPUTS];
    seam_type out_type;
    unsigned given;            /* a bit for each parameter that has been set */
    double params[MAX_PARAMS]; /* a word or a choice is held as its position in `words` */
};

/* The registry of operations. */
enum { MAX_OPERATIONS = 64 };
int operation_count(void);
const operation *operation_at(int index);

/* NULL if there is none. */
const operation *operation_named(const char *name);

bool operation_parse(const char *name, const operation **op, GError **error);
int operation_index(const operation *op);
int operation_input_count(const operation *op);
int operation_param_count(const operation *op);

/* The parameter's position, or -1. */
int operation_find_param(const operation *op, const char *name);

#endif
