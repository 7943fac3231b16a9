#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static int outputs(const request *call, output_spec *out) {
    out[0] = (output_spec){.name = "values", .desc = fold_output(call)};
    out[0].desc.shape[(int)request_number(call, "axis")] = 1;
    return 1;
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
    {0},
};

const operation operation_reduce = {
    .name = "reduce",
    .summary = "combines the values along an axis",
    .inputs = {VALUES_INPUT},
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS, INIT_PARAMS},
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
    .domain = DOMAIN_ORDER,
    .default_type = SEAM_F32,
    .sweeps = 7,
    .expense = 1,
    .choose = fold_choose,
    .finish = fold_finish,
    .accept_equivalent = accept_equivalent,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan")},
};
