#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    accept_rounding(data, &data->inputs[0], true, &observed[0], &expected[0]);
}

static const workload workloads[] = {
    {"scan_by_key.sum.i32", "i32 keys, runs of mean length 16",
     "scan_by_key/i32+i32/N/combine=sum/fill=small,keys=random,at=16", ONE_LINE, true},
    {"scan_by_key.sum.f16", "i32 keys, runs of mean length 16",
     "scan_by_key/i32+f16/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, false},
    {"scan_by_key.sum.f64", "i64 keys, runs of mean length 16",
     "scan_by_key/i64+f64/N/combine=sum,nan=none/fill=small,keys=random,at=16", ONE_LINE, false},
    {"scan_by_key.max.f32", "i32 keys, runs of mean length 16",
     "scan_by_key/i32+f32/N/combine=max,nan=none/fill=wide,keys=random,at=16", ONE_LINE, false},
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

const operation operation_scan_by_key = {
    .declared = {.name = "scan_by_key",
                 .summary = "a scan that starts afresh in each run of equal keys",
                 .signature = "keys: K[length], values: T[...] -> values: T[...]",
                 .types = "K: " INDEX_TYPES "; T: " ALL_TYPES,
                 .empty = "..."},
    .params = {COMBINE_PARAM(scan_combines),
               AXIS_PARAM,
               EXCLUSIVE_PARAM,
               NAN_PARAMS,
               INIT_PARAMS,
               {"in_place", PARAM_WORD, WORDS("none", "values", "keys"),
                .rule = fold_in_place_rule}},
    FOLD_FEATURES,
    .in_place_param = "in_place",
    .adjust_outputs = fold_adjust_outputs,
    .main_input = 1,
    .default_type = SEAM_I32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("exclusive")},
};
