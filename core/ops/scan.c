#include "core/ops/fold.h"

static int outputs(const request *of, output_spec *out) {
    const bool in_place = request_is(of, "in_place", "values");
    out[0] = (output_spec){"values", fold_output(of), .is_in_place = in_place};
    return 1;
}

const signature signature_scan = {
    .name = "scan",
    .summary = "every prefix along an axis, combined",
    .inputs = {VALUES_INPUT},
    .params =
        {
            COMBINE_PARAM(scan_combines),
            AXIS_PARAM,
            EXCLUSIVE_PARAM,
            NAN_PARAMS,
            INIT_PARAMS,
            {"in_place", PARAM_WORD, WORDS("none", "values"), fold_in_place_rule, false},
        },
    .out_type_rule = fold_out_type_rule,
    .outputs = outputs,
};
