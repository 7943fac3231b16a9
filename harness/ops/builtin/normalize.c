#include "harness/cases/judge/blocks.h"
#include "harness/cases/reference.h"
#include "reference/reference.h"

enum { LONGEST_FLAT_ROW = 16 };

static const char *eps_rule(const request *call) {
    const double eps = request_number(call, "eps");
    return eps >= 0 && isfinite(eps) ? NULL : "eps must be a number that is not negative";
}

/* The mean, as it is scaled. Its rounding shifts a whole row, and in a short row no change of the
 * inputs may do that: one element is its own mean whatever it holds. */
static double cancelled(const request *call, const tensor *inputs) {
    const line weights = tensor_flat(&inputs[1]);
    if (weights.length > LONGEST_FLAT_ROW || !request_is(call, "kind", "layer")) return 0;
    const int last = inputs[0].desc.rank - 1;
    const double eps = request_number(call, "eps");
    double most = 0, weight = 0;
    for (int64_t i = 0; i < weights.length; i++) weight = fmax(weight, fabs(real_at(weights, i)));
    for (int64_t r = 0; weights.length && r < tensor_line_count(&inputs[0], last); r++) {
        const line row = tensor_line(&inputs[0], last, r);
        const double mean = mean_of(row);
        most = fmax(most, fabs(mean) / sqrt(mean_square_about(row, mean) + eps));
    }
    return most * weight;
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
