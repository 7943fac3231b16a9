#include "harness/cases/judge/blocks.h"
#include "harness/cases/reference.h"
#include "harness/ops/builtin/fold_rules.h"

static const workload workloads[] = {
    {"softmax.f32", "along rows of 1024", "softmax/f32/{shape}/axis=1", 1024, true},
    {"softmax.f32.rows64", "along rows of 64", "softmax/f32/{shape}/axis=1", 64, false},
    {"softmax.f32.rows32768", "along rows of 32768", "softmax/f32/{shape}/axis=1", 32768, false},
    {"softmax.f32.columns", "down the columns of a square", "softmax/f32/{shape}/axis=0",
     NEAR_SQUARE, false},
    {"softmax.f16", "along rows of 1024", "softmax/f16/{shape}/axis=1", 1024, false},
    {"softmax.log.f32", "along rows of 1024", "softmax/f32/{shape}/log=1,axis=1", 1024, false},
    {0},
};

const operation operation_softmax = {
    .declared = {.name = "softmax",
                 .summary = "exp(x) over its sum along an axis, or the logarithm of that",
                 .signature = "values: T[...] -> values: T[...]",
                 .types = "T: " FLOAT_TYPES,
                 .values = "values: far or -inf or inf or nan",
                 .empty = "...",
                 .reference = builtin_reference},
    .params = {{"log", PARAM_INTEGER, .words = WORDS("0", "1")}, AXIS_PARAM},
    .axis_param = "axis",
    CLASSIC_RANKS(1),
    .terms = "length",
    .frees_nan = true,
    .overhead = "24",
    .benchmarks = {.workloads = workloads, .judge = judge_in_blocks},
};
