/* The parameters and rules shared by the operations that have a `combine`. */
#ifndef SEAM_OPS_BUILTIN_FOLD_RULES_H
#define SEAM_OPS_BUILTIN_FOLD_RULES_H

#include "harness/ops/request.h"

const char *fold_combine_rule(const request *call);
const char *fold_axis_rule(const request *call);
const char *fold_nan_rule(const request *call);
const char *fold_nan_value_rule(const request *call);
const char *fold_init_rule(const request *call);
const char *fold_out_type_rule(const request *call);
const char *fold_keys_rule(const request *call);

/* An input that is written over must have the output's type. */
const char *fold_in_place_rule(const request *call);

/* The main input's shape, with the type that `combine` and the request's choice give. */
tensor_desc fold_output(const request *call);

extern const char *const fold_combines[], *const scan_combines[], *const fold_nan_rules[];

/* clang-format off */
#define KEYS_INPUT {"keys", INDEX_TYPES, 1, 1, false}
#define VALUES_INPUT {"values", ALL_TYPES, 1, SEAM_MAX_RANK, false}
#define COMBINE_PARAM(words) {"combine", PARAM_WORD, words, fold_combine_rule, false}
#define AXIS_PARAM {"axis", PARAM_INTEGER, NULL, fold_axis_rule, false}
#define EXCLUSIVE_PARAM {"exclusive", PARAM_CHOICE, WORDS("0", "1"), NULL, false}
#define NAN_PARAMS                                             \
    {"nan", PARAM_WORD, fold_nan_rules, fold_nan_rule, false}, \
    {"nan_value", PARAM_REAL, NULL, fold_nan_value_rule, false}
#define INIT_PARAMS                                           \
    {"has_init", PARAM_CHOICE, WORDS("0", "1"), NULL, false}, \
    {"init", PARAM_REAL, NULL, fold_init_rule, false}
/* clang-format on */

#endif
