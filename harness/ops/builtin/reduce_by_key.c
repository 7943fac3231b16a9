#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static int outputs(const request *call, output_spec *out) {
    const int axis = (int)request_number(call, "axis");
    out[0] = (output_spec){"keys", call->inputs[0], .is_cut = true};
    out[1] = (output_spec){"values", fold_output(call), .is_cut = true, .cut_axis = axis};
    out[2] = (output_spec){"count", desc_vector(SEAM_I64, 1), .is_count = true};
    return 3;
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
    {0},
};

const operation operation_reduce_by_key = {
    .name = "reduce_by_key",
    .summary = "combines the values of each run of equal keys",
    .inputs = {KEYS_INPUT, VALUES_INPUT},
    .main_input = 1,
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS},
    .shapes_rule = fold_keys_rule,
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
    .patterns = KEY_PATTERNS,
    .domain = DOMAIN_ORDER,
    .has_runs = true,
    .default_type = SEAM_F32,
    .sweeps = 4,
    .expense = 1,
    .shape_other = keys_shape,
    .choose = keys_choose,
    .finish = keys_finish,
    .accept_equivalent = accept_equivalent,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan")},
};
