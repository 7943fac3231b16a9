#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    accept_rounding(data, NULL, true, &observed[0], &expected[0]);
}

static const workload workloads[] = {
    {"scan.sum.i32", "one line, inclusive", "scan/i32/N/combine=sum/fill=small", ONE_LINE, true},
    {"scan.sum.i32.strided", "every second element",
     "scan/i32/N/combine=sum/fill=small,layout=stepped", ONE_LINE, false},
    {"scan.sum.i32.rows", "along rows of 16", "scan/i32/N/combine=sum,axis=1/fill=small", 16,
     false},
    {"scan.sum.i32.rows4096", "along rows of 4096", "scan/i32/N/combine=sum,axis=1/fill=small",
     4096, false},
    {"scan.sum.i32.columns", "down the columns of a square",
     "scan/i32/N/combine=sum,axis=0/fill=small", NEAR_SQUARE, false},
    {"scan.sum.u8", "one line, inclusive", "scan/u8/N/combine=sum/fill=small", ONE_LINE, false},
    {"scan.sum.f16", "one line, inclusive", "scan/f16/N/combine=sum,nan=none/fill=small", ONE_LINE,
     false},
    {"scan.sum.f64", "one line, inclusive", "scan/f64/N/combine=sum,nan=none/fill=small", ONE_LINE,
     false},
    {"scan.max.f32", "one line of random bits", "scan/f32/N/combine=max,nan=none/fill=wide",
     ONE_LINE, false},
    {"scan.min.i16", "one line of random bits", "scan/i16/N/combine=min/fill=wide", ONE_LINE,
     false},
    {"scan.min.i64", "one line of random bits", "scan/i64/N/combine=min/fill=wide", ONE_LINE,
     false},
    {0},
};

static const exact_hooks hooks = {
    FOLD_HOOKS,
    .out_type_rule = fold_out_type_rule,
    .sweeps = 5,
    .expense = 1,
    .choose = fold_choose,
    .finish = fold_finish,
    .accept_equivalent = accept_equivalent,
};

const operation operation_scan = {
    .declared = {.name = "scan",
                 .summary = "every prefix along an axis, combined",
                 .signature = "values: T[...] -> values: T[...]",
                 .types = "T: " ALL_TYPES,
                 .empty = "..."},
    .params = {COMBINE_PARAM(scan_combines),
               AXIS_PARAM,
               EXCLUSIVE_PARAM,
               NAN_PARAMS,
               INIT_PARAMS,
               {"in_place", PARAM_WORD, WORDS("none", "values"), .rule = fold_in_place_rule}},
    FOLD_FEATURES,
    .in_place_param = "in_place",
    .adjust_outputs = fold_adjust_outputs,
    .default_type = SEAM_I32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("exclusive")},
};
