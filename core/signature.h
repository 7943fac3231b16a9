/* What each operation takes and gives, and a request: one legal call of it, without the data. */
#ifndef SEAM_CORE_SIGNATURE_H
#define SEAM_CORE_SIGNATURE_H

#include "core/tensor.h"
#include "core/text.h"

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
typedef const char *(*request_rule)(const request *of);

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
    form form;
    bool is_count;    /* the count that cuts the other outputs */
    bool is_cut;      /* only the first `count` positions along `cut_axis` hold anything */
    int cut_axis;     /* see `is_cut` */
    bool keeps_bits;  /* moved data, in which NaN payloads and the sign of zero matter */
    bool is_in_place; /* lies over input `over_input` */
    int over_input;   /* see `is_in_place` */
} output_spec;

typedef struct signature {
    const char *name;
    const char *summary;
    uint32_t since_abi; /* an older plug-in is never offered it; 0 for those of the first release */
    input_spec inputs[MAX_INPUTS];
    int main_input; /* the one whose type and shape stand for the call's */
    param_spec params[MAX_PARAMS];
    request_rule shapes_rule;   /* optional: how the inputs must agree */
    request_rule out_type_rule; /* absent if the output type is never a choice */
    int (*outputs)(const request *of, output_spec *outputs); /* fills them in; returns how many */
} signature;

struct request {
    const signature *op;
    int input_count;
    form inputs[MAX_INPUTS];
    seam_type out_type;
    unsigned given;            /* a bit for each parameter that has been set */
    double params[MAX_PARAMS]; /* a word or a choice is held as its position in `words` */
};

enum {
#define SEAM_OP(name) OP_##name,
#include <seam/ops.def>
#undef SEAM_OP
    OP_COUNT
};

#define SEAM_OP(name) extern const signature signature_##name;
#include <seam/ops.def>
#undef SEAM_OP

extern const signature *const signatures[OP_COUNT];

bool signature_parse(const char *name, const signature **op, GError **error);
int signature_index(const signature *op);
int signature_input_count(const signature *op);
int signature_param_count(const signature *op);

/* The parameter's position, or -1. */
int signature_find_param(const signature *op, const char *name);

#endif
