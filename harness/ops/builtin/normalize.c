#include "harness/cases/judge/blocks.h"
#include "harness/cases/reference.h"

static const char *eps_rule(const request *call) {
    const double eps = request_number(call, "eps");
    return eps >= 0 && isfinite(eps) ? NULL : "eps must be a number that is not negative";
}

/* A row of one element is its own mean whatever it holds, but x * r - mean * r need not be 0. */
static double cancelled(const request *call, const double *largest) {
    const bool is_flat = call->extents[0] == 1 && request_is(call, "kind", "layer");
    return is_flat ? largest[0] * largest[1] / sqrt(request_number(call, "eps")) : 0;
}

static const workload workloads[] = {
    {"normalize.layer.f32", "rows of 1024, with a bias",
     "normalize/f32/{rows},N={columns}/eps=1e-5,kind=layer", 1024, true},
    {"normalize.layer.f32.rows64", "rows of 64, with a bias",
     "normalize/f32/{rows},N={columns}/eps=1e-5,kind=layer", 64, false},
    {"normalize.layer.f32.rows32768", "rows of 32768, with a bias",
     "normalize/f32/{rows},N={columns}/eps=1e-5,kind=layer", 32768, false},
    {"normalize.rms.f32", "rows of 1024",
     "normalize/f32/{rows},N={columns}/eps=1e-5,kind=rms,bias=none", 1024, true},
    {"normalize.rms.f16", "rows of 1024",
     "normalize/f16/{rows},N={columns}/eps=1e-5,kind=rms,bias=none", 1024, false},
    {0},
};

const operation operation_normalize = {
    .declared = {.name = "normalize",
                 .summary = "layer norm or RMS norm along the last axis",
                 .signature = "values: T[...,N], weight: T[N], bias?: T[N] -> values: T[...,N]",
                 .types = "T: " FLOAT_TYPES,
                 .values = "values: far",
                 .empty = "... N",
                 .reference = builtin_reference},
    .params = {{"kind", PARAM_WORD, .words = WORDS("layer", "rms")},
               {"eps", PARAM_REAL, WORDS("1e-5", "1e-6", "0.25"), .rule = eps_rule,
                .required = true, .takes_unlisted = true}},
    .most_batch_rank = SEAM_MAX_RANK - 1,
    .terms = "N",
    .cancelled = cancelled,
    .overhead = "16*N",
    .benchmarks = {.workloads = workloads, .judge = judge_in_blocks},
};
