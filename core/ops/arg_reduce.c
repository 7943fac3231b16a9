#include "core/ops/fold.h"

static const char *shapes_rule(const request *of) {
    return of->inputs[0].shape[(int)request_number(of, "axis")] > 0 ? NULL
                                                                    : "the axis must not be empty";
}

static int outputs(const request *of, output_spec *out) {
    form chosen = of->inputs[0];
    chosen.shape[(int)request_number(of, "axis")] = 1;
    out[0] = (output_spec){.name = "values", .form = chosen};
    chosen.type = SEAM_I64;
    out[1] = (output_spec){.name = "indices", .form = chosen};
    return 2;
}

const signature signature_arg_reduce = {
    .name = "arg_reduce",
    .summary = "the least or greatest value along an axis, and where it is",
    .inputs = {{"values", REAL_TYPES, 1, SEAM_MAX_RANK, false}},
    .params =
        {
            COMBINE_PARAM(WORDS("min", "max")),
            AXIS_PARAM,
            {"nan", PARAM_WORD, WORDS("propagate", "skip", "none"), fold_nan_rule, false},
            {"ties", PARAM_WORD, WORDS("first", "any"), NULL, false},
        },
    .shapes_rule = shapes_rule,
    .outputs = outputs,
};
