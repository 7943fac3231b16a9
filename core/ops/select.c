#include "core/request.h"

static const char *shapes_rule(const request *of) {
    return of->inputs[0].shape[0] == of->inputs[1].shape[0] ? NULL
                                                            : "there must be one flag per value";
}

static int outputs(const request *of, output_spec *out) {
    out[0] = (output_spec){"values", of->inputs[0], .is_cut = true, .keeps_bits = true,
                           .is_in_place = request_is(of, "in_place", "values")};
    out[1] = (output_spec){"count", form_vector(SEAM_I64, 1), .is_count = true};
    return 2;
}

const signature signature_select = {
    .name = "select",
    .summary = "keeps the values whose flag is set",
    .inputs = {{"values", REAL_TYPES, 1, 1, false}, {"flags", TYPE_BIT(SEAM_U8), 1, 1, false}},
    .params = {{"in_place", PARAM_WORD, WORDS("none", "values"), NULL, false}},
    .shapes_rule = shapes_rule,
    .outputs = outputs,
};
