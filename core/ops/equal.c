#include "core/request.h"

static const char *atol_rule(const request *of) {
    const double atol = request_number(of, "atol");
    if (atol != 0 && seam_is_integer(of->inputs[0].type)) return "atol must be 0 for integers";
    return atol >= 0 ? NULL : "atol must be 0 or more";
}

static int outputs(const request *of, output_spec *out) {
    (void)of;
    out[0] = (output_spec){.name = "equal", .form = form_vector(SEAM_U8, 1)};
    return 1;
}

const signature signature_equal = {
    .name = "equal",
    .summary = "whether two tensors agree in type, shape and elements",
    .inputs = {{"a", ALL_TYPES, 1, SEAM_MAX_RANK, false},
               {"b", ALL_TYPES, 1, SEAM_MAX_RANK, false}},
    .params = {{"atol", PARAM_REAL, NULL, atol_rule, false}},
    .outputs = outputs,
};
