/* The parameters and rules shared by the operations that have a `combine`. */
#ifndef SEAM_OPS_BUILTIN_FOLD_RULES_H
#define SEAM_OPS_BUILTIN_FOLD_RULES_H

#include "harness/ops/request.h"

#include <seam/fold.h>

seam_combine request_combine(const request *call);
seam_fold request_fold(const request *call);

/* Any `nan` rule but none. */
bool nan_rule_takes_nan(const request *call);

/* Gives the values that come out their type. */
int fold_adjust_outputs(const request *call, output_spec *outputs, int count);

const char *fold_combine_rule(const request *call);
const char *fold_axis_rule(const request *call);
const char *fold_nan_rule(const request *call);
const char *fold_nan_value_rule(const request *call);
const char *fold_init_rule(const request *call);
const char *fold_out_type_rule(const request *call);

/* An input that is written over must have the output's type. */
const char *fold_in_place_rule(const request *call);

/* The main input's shape, with the type that `combine` and the request's choice give. */
tensor_desc fold_output(const request *call);

extern const char *const fold_combines[], *const scan_combines[], *const fold_nan_rules[];

/* clang-format off */
#define COMBINE_PARAM(list) {"combine", PARAM_WORD, list, .rule = fold_combine_rule}
#define AXIS_PARAM {"axis", PARAM_INTEGER, .rule = fold_axis_rule}
#define EXCLUSIVE_PARAM {"exclusive", PARAM_INTEGER, .words = WORDS("0", "1")}
#define NAN_PARAMS                                              \
    {"nan", PARAM_WORD, fold_nan_rules, .rule = fold_nan_rule}, \
    {"nan_value", PARAM_REAL, .rule = fold_nan_value_rule}
#define INIT_PARAMS                                        \
    {"has_init", PARAM_INTEGER, .words = WORDS("0", "1")}, \
    {"init", PARAM_REAL, .rule = fold_init_rule}
#define FOLD_FEATURES .axis_param = "axis", .special_param = "nan", CLASSIC_RANKS(1)
/* clang-format on */

#endif
