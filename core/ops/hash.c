#include "core/request.h"

static int outputs(const request *of, output_spec *out) {
    out[0] = (output_spec){.name = "hash", .form = form_vector(SEAM_U64, of->input_count)};
    return 1;
}

const signature signature_hash = {
    .name = "hash",
    .summary = "a hash of each tensor that agrees with equal",
    .inputs = {{"a", ALL_TYPES, 1, SEAM_MAX_RANK, false}, {"b", ALL_TYPES, 1, SEAM_MAX_RANK, true}},
    .outputs = outputs,
};
