#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static int outputs(const request *call, output_spec *out) {
    out[0] = (output_spec){
        .name = "values",
        .desc = fold_output(call),
        .is_in_place = !request_is(call, "in_place", "none"),
        .over_input = request_is(call, "in_place", "keys") ? 0 : 1,
    };
    return 1;
}

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    accept_rounding(data, &data->inputs[0], true, &observed[0], &expected[0]);
}

static const workload workloads[] = {
    {"scan_by_key.sum.i32", "i32 keys, runs of mean length 16",
     "scan_by_key/i32+i32/N/combine=sum/fill=small,keys=random,at=16", ONE_LINE, true},
    {0},
};

const operation operation_scan_by_key = {
    .name = "scan_by_key",
    .summary = "a scan that starts afresh in each run of equal keys",
    .inputs = {KEYS_INPUT, VALUES_INPUT},
    .main_input = 1,
    .params =
        {
            COMBINE_PARAM(scan_combines),
            AXIS_PARAM,
            EXCLUSIVE_PARAM,
            NAN_PARAMS,
            INIT_PARAMS,
            {"in_place", PARAM_WORD, WORDS("none", "values", "keys"), fold_in_place_rule, false},
        },
    .shapes_rule = fold_keys_rule,
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
    .patterns = KEY_PATTERNS,
    .domain = DOMAIN_ORDER,
    .has_runs = true,
    .default_type = SEAM_I32,
    .sweeps = 4,
    .expense = 1,
    .shape_other = keys_shape,
    .choose = keys_choose,
    .finish = keys_finish,
    .accept_equivalent = accept_equivalent,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("exclusive")},
};
