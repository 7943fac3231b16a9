#include "core/request.h"

static const char *nan_rule(const request *of) {
    return seam_is_integer(of->inputs[0].type) && !request_is(of, "nan", "none")
               ? "nan must be none for integer keys"
               : NULL;
}

static const char *zeros_rule(const request *of) {
    return seam_is_integer(of->inputs[0].type) && !request_is(of, "zeros", "equal")
               ? "zeros must be equal for integer keys"
               : NULL;
}

static const char *in_place_rule(const request *of) {
    return request_is(of, "in_place", of->input_count == 1 ? "both" : "keys")
               ? "in_place is keys without values, and both with them"
               : NULL;
}

static const char *shapes_rule(const request *of) {
    form values = of->inputs[of->input_count - 1];
    values.type = of->inputs[0].type;
    return form_is_same(&of->inputs[0], &values) ? NULL : "keys and values must have one shape";
}

static int outputs(const request *of, output_spec *out) {
    for (int i = 0; i < of->input_count; i++) {
        out[i] = (output_spec){of->op->inputs[i].name, of->inputs[i], .keeps_bits = true,
                               .is_in_place = !request_is(of, "in_place", "none"), .over_input = i};
    }
    return of->input_count;
}

const signature signature_sort = {
    .name = "sort",
    .summary = "sorts keys along the last axis, and values with them",
    .inputs = {{"keys", REAL_TYPES, 1, SEAM_MAX_RANK, false},
               {"values", INDEX_TYPES, 1, SEAM_MAX_RANK, true}},
    .params =
        {
            {"descending", PARAM_CHOICE, WORDS("0", "1"), NULL, false},
            {"stable", PARAM_CHOICE, WORDS("1", "0"), NULL, false},
            {"nan", PARAM_WORD, WORDS("greatest", "by_sign", "none"), nan_rule, false},
            {"zeros", PARAM_WORD, WORDS("equal", "signed"), zeros_rule, false},
            {"in_place", PARAM_WORD, WORDS("none", "keys", "both"), in_place_rule, false},
        },
    .shapes_rule = shapes_rule,
    .outputs = outputs,
};
