#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    outputs[0].desc.shape[request_axis(call)] = 1;
    return fold_adjust_outputs(call, outputs, count);
}

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    accept_rounding(data, NULL, false, &observed[0], &expected[0]);
}

static const workload workloads[] = {
    {"reduce.sum.f32", "one line", "reduce/f32/N/combine=sum,nan=none/fill=small", ONE_LINE, true},
    {"reduce.sum.f32.strided", "every second element",
     "reduce/f32/N/combine=sum,nan=none/fill=small,layout=stepped", ONE_LINE, false},
    {"reduce.sum.f32.rows", "along rows of 16",
     "reduce/f32/N/combine=sum,axis=1,nan=none/fill=small", 16, false},
    {"reduce.sum.f32.columns", "down the columns of a square",
     "reduce/f32/N/combine=sum,axis=0,nan=none/fill=small", NEAR_SQUARE, false},
    {"reduce.sum.f32.rows4096", "along rows of 4096",
     "reduce/f32/N/combine=sum,axis=1,nan=none/fill=small", 4096, false},
    {"reduce.sum.u8", "one line", "reduce/u8/N/combine=sum/fill=small", ONE_LINE, false},
    {"reduce.sum.f16", "one line", "reduce/f16/N/combine=sum,nan=none/fill=small", ONE_LINE, false},
    {"reduce.sum.f64", "one line", "reduce/f64/N/combine=sum,nan=none/fill=small", ONE_LINE, false},
    {"reduce.max.f32", "one line of random bits", "reduce/f32/N/combine=max,nan=none/fill=wide",
     ONE_LINE, false},
    {"reduce.min.i16", "one line of random bits", "reduce/i16/N/combine=min/fill=wide", ONE_LINE,
     false},
    {"reduce.min.i64", "one line of random bits", "reduce/i64/N/combine=min/fill=wide", ONE_LINE,
     false},
    {0},
};

static const exact_hooks hooks = {
    FOLD_HOOKS,
    .out_type_rule = fold_out_type_rule,
    .sweeps = 7,
    .expense = 1,
    .choose = fold_choose,
    .finish = fold_finish,
    .accept_equivalent = accept_equivalent,
};

const operation operation_reduce = {
    .declared = {.name = "reduce",
                 .summary = "combines the values along an axis",
                 .signature = "values: T[...] -> values: T[...]",
                 .types = "T: " ALL_TYPES,
                 .empty = "..."},
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS, INIT_PARAMS},
    FOLD_FEATURES,
    .adjust_outputs = adjust_outputs,
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan")},
};
