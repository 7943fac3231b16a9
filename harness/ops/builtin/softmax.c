#include "harness/cases/reference.h"
#include "harness/ops/builtin/fold_rules.h"

const operation operation_softmax = {
    .declared = {.name = "softmax",
                 .summary = "exp(x) over its sum along an axis, or the logarithm of that",
                 .signature = "values: T[...] -> values: T[...]",
                 .types = "T: " FLOAT_TYPES,
                 .values = "values: far or -inf or inf or nan",
                 .empty = "...",
                 .work = "24",
                 .reference = builtin_reference},
    .params = {{"log", PARAM_INTEGER, .words = WORDS("0", "1")}, AXIS_PARAM},
    .axis_param = "axis",
    CLASSIC_RANKS(1),
    .terms = "length",
    .frees_nan = true,
};
