#include "harness/cases/reference.h"

static const char *eps_rule(const request *call) {
    const double eps = request_number(call, "eps");
    return eps >= 0 && isfinite(eps) ? NULL : "eps must be a number that is not negative";
}

const operation operation_normalize = {
    .declared = {.name = "normalize",
                 .summary = "layer norm or RMS norm along the last axis",
                 .signature = "values: T[...,N], weight: T[N], bias?: T[N] -> values: T[...,N]",
                 .types = "T: " FLOAT_TYPES,
                 .values = "values: far",
                 .empty = "... N",
                 .work = "16*N",
                 .reference = builtin_reference},
    .params = {{"kind", PARAM_WORD, .words = WORDS("layer", "rms")},
               {"eps", PARAM_REAL, WORDS("1e-5", "1e-6", "0.25"), .rule = eps_rule,
                .required = true, .takes_unlisted = true}},
    .most_batch_rank = SEAM_MAX_RANK - 1,
    .terms = "N",
};
