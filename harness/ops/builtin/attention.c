#include "harness/cases/reference.h"

static const char *scale_rule(const request *call) {
    return isfinite(request_number(call, "scale")) ? NULL : "scale must be finite";
}

/* There are G groups of R heads. A score also costs an exponential, which `work` counts. */
const operation operation_attention = {
    .declared = {.name = "attention",
                 .summary = "scaled dot-product attention, with grouped heads and causal masks",
                 .signature =
                     "q: T[B,G*R,L,D], k: T[B,G,S,D], v: T[B,G,S,E] -> output: T[B,G*R,L,E]",
                 .types = "T: " FLOAT_TYPES,
                 .empty = "B L S",
                 .work = "B*G*R*L*S*(2*D+2*E+24)",
                 .reference = builtin_reference},
    .params = {{"causal", PARAM_WORD, .words = WORDS("none", "top_left", "bottom_right")},
               {"scale", PARAM_REAL, WORDS("0", "0.3", "1"), .rule = scale_rule,
                .takes_unlisted = true}},
    .terms = "S+D",
    .frees_nan = true,
};
