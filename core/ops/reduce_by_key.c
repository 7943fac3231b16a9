#include "core/ops/fold.h"

static int outputs(const request *of, output_spec *out) {
    const int axis = (int)request_number(of, "axis");
    out[0] = (output_spec){"keys", of->inputs[0], .is_cut = true};
    out[1] = (output_spec){"values", fold_output(of), .is_cut = true, .cut_axis = axis};
    out[2] = (output_spec){"count", form_vector(SEAM_I64, 1), .is_count = true};
    return 3;
}

const signature signature_reduce_by_key = {
    .name = "reduce_by_key",
    .summary = "combines the values of each run of equal keys",
    .inputs = {KEYS_INPUT, VALUES_INPUT},
    .main_input = 1,
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS},
    .shapes_rule = fold_keys_rule,
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
};
