#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    outputs[1].is_cut = true;
    outputs[1].cut_axis = request_axis(call);
    return fold_adjust_outputs(call, outputs, count);
}

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    accept_rounding(data, &data->inputs[0], false, &observed[1], &expected[1]);
}

static const workload workloads[] = {
    {"reduce_by_key.sum.f32", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, true},
    {"reduce_by_key.sum.f32.runs1", "no key repeats",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=unique", ONE_LINE, false},
    {"reduce_by_key.sum.f32.runs1024", "runs of mean length 1024",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=random,at=1024", ONE_LINE,
     false},
    {"reduce_by_key.count.i32", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+i32/N/combine=count/fill=small,keys=random,at=16", ONE_LINE, true},
    {"reduce_by_key.sum.f32.skewed", "runs of very different lengths",
     "reduce_by_key/i32+f32/N/combine=sum,nan=none/fill=small,keys=mixed", ONE_LINE, false},
    {"reduce_by_key.sum.f16", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+f16/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, false},
    {"reduce_by_key.sum.f64", "i64 keys, runs of mean length 16",
     "reduce_by_key/i64+f64/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, false},
    {"reduce_by_key.max.f32", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+f32/N/combine=max,nan=none/fill=wide,keys=random,at=16", ONE_LINE, false},
    {"reduce_by_key.min.i64", "i32 keys, runs of mean length 16",
     "reduce_by_key/i32+i64/N/combine=min/fill=wide,keys=random,at=16", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    FOLD_HOOKS,
    .out_type_rule = fold_out_type_rule,
    .patterns = KEY_PATTERNS,
    .has_runs = true,
    .sweeps = 4,
    .expense = 1,
    .choose = keys_choose,
    .finish = keys_finish,
    .accept_equivalent = accept_equivalent,
};

const operation operation_reduce_by_key = {
    .declared = {.name = "reduce_by_key",
                 .summary = "combines the values of each run of equal keys",
                 .signature =
                     "keys: K[length], values: T[...] -> keys: K[<=length], values: T[...]",
                 .types = "K: " INDEX_TYPES "; T: " ALL_TYPES,
                 .empty = "..."},
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS},
    FOLD_FEATURES,
    .adjust_outputs = adjust_outputs,
    .main_input = 1,
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan")},
};
