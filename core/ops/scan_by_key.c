#include "core/ops/fold.h"

static int outputs(const request *of, output_spec *out) {
    out[0] = (output_spec){
        .name = "values",
        .form = fold_output(of),
        .is_in_place = !request_is(of, "in_place", "none"),
        .over_input = request_is(of, "in_place", "keys") ? 0 : 1,
    };
    return 1;
}

const signature signature_scan_by_key = {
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
};
