#include "core/ops/fold.h"

static int outputs(const request *of, output_spec *out) {
    out[0] = (output_spec){.name = "values", .form = fold_output(of)};
    out[0].form.shape[(int)request_number(of, "axis")] = 1;
    return 1;
}

const signature signature_reduce = {
    .name = "reduce",
    .summary = "combines the values along an axis",
    .inputs = {VALUES_INPUT},
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS, INIT_PARAMS},
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
};
