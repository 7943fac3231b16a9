#include "core/request.h"

enum {
    TYPES = TYPE_BIT(SEAM_F32) | TYPE_BIT(SEAM_F64) | TYPE_BIT(SEAM_C64) | TYPE_BIT(SEAM_C128),
};

static int outputs(const request *of, output_spec *out) {
    out[0] = (output_spec){.name = "down", .form = of->inputs[0]};
    out[1] = (output_spec){.name = "across", .form = of->inputs[0]};
    return 2;
}

const signature signature_gradient = {
    .name = "gradient",
    .summary = "central differences along the last two axes",
    .inputs = {{"values", TYPES, 2, SEAM_MAX_RANK, false}},
    .outputs = outputs,
};
