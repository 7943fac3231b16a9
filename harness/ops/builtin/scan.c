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
    {0},
};

static const classic_hooks hooks = {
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
    .classic = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("exclusive")},
};
