#include "harness/cases/judge/blocks.h"
#include "harness/cases/reference.h"

static const char *scale_rule(const request *call) {
    return isfinite(request_number(call, "scale")) ? NULL : "scale must be finite";
}

static const workload workloads[] = {
    {"attention.f32", "batches of 2 heads in one group, with 256 tokens of 64",
     "attention/f32/B={rows},G=1,R=2,L=256,S=256,D=64,E=64", 2 * 256 * 64, true},
    {"attention.f32.causal", "the same, and masked scores count as work",
     "attention/f32/B={rows},G=1,R=2,L=256,S=256,D=64,E=64/causal=top_left", 2 * 256 * 64, false},
    {"attention.f16", "the same as the first",
     "attention/f16/B={rows},G=1,R=2,L=256,S=256,D=64,E=64", 2 * 256 * 64, false},
    {0},
};

/* There are G groups of R heads. */
const operation operation_attention = {
    .declared = {.name = "attention",
                 .summary = "scaled dot-product attention, with grouped heads and causal masks",
                 .signature =
                     "q: T[B,G*R,L,D], k: T[B,G,S,D], v: T[B,G,S,E] -> output: T[B,G*R,L,E]",
                 .types = "T: " FLOAT_TYPES,
                 .empty = "B L S",
                 .work = "2*B*G*R*L*S*(D+E)",
                 .reference = builtin_reference},
    .params = {{"causal", PARAM_WORD, .words = WORDS("none", "top_left", "bottom_right")},
               {"scale", PARAM_REAL, WORDS("0", "0.3", "1"), .rule = scale_rule,
                .takes_unlisted = true}},
    .tiled = "L S",
    .terms = "S+D",
    .frees_nan = true,
    .overhead = "24*B*G*R*L*S",
    .benchmarks = {.workloads = workloads, .judge = judge_in_blocks},
};
