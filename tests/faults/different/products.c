/* Other orders for matmul and attention, with every step in the least precision allowed. */
#include "kind.h"

#include <stdlib.h>

enum { SPLITS = 8, KEY_BLOCK = 64 };

static number dot_in_order(const struct job *job, line a, line b) {
    if (seam_is_integer(a.type)) return plain_dot(job, a, b);
    double sum = 0;
    for (int64_t k = 0; k < a.length; k++) {
        sum = rounded(job, sum + rounded(job, get(a, k).f * get(b, k).f));
    }
    return real(sum);
}

/* The parts are added last to first. */
static number split_k(const struct job *job, line a, line b) {
    if (seam_is_integer(a.type)) return plain_dot(job, a, b);
    double sum = 0;
    for (int part = SPLITS; part > 0; part--) {
        const int64_t begin = a.length * (part - 1) / SPLITS, end = a.length * part / SPLITS;
        sum = rounded(job, sum + dot_in_order(job, slice(a, begin, end), slice(b, begin, end)).f);
    }
    return real(sum);
}

/* Operands are truncated, which is the worst that a tensor core does to them. */
static number tf32_products(const struct job *job, line a, line b) {
    if (a.type != SEAM_F32 || !seam_is(job->call, "precision", "tf32")) return plain_dot(job, a, b);
    double sum = 0;
    for (int64_t k = 0; k < a.length; k++) {
        sum = rounded(job, sum + as_tf32(get(a, k).f) * as_tf32(get(b, k).f));
    }
    return real(sum);
}

static double score_of(const struct job *job, int64_t key, double scale) {
    return rounded(job,
                   dot_in_order(job, job->in, row_in(job->right, key)).f * rounded(job, scale));
}

/* Brings one block of keys into the running sum and outputs. Scores are in base 2. */
static void attend_to_block(const struct job *job, int64_t start, exp_sum *total, double *outputs) {
    const int64_t count = smaller(KEY_BLOCK, job->seen - start);
    double powers[KEY_BLOCK], peak = total->peak;
    for (int64_t j = 0; j < count; j++) {
        powers[j] = score_of(job, start + j, job->scale * M_LOG2E);
        peak = fmax(peak, powers[j]);
    }
    const double rescale = rounded(job, exp2(rounded(job, total->peak - peak)));
    double sum = 0;
    for (int64_t j = 0; j < count; j++) {
        const double power = rounded(job, exp2(rounded(job, powers[j] - peak)));
        sum = rounded(job, sum + power);
        powers[j] = stored(job, power);
    }
    *total = (exp_sum){peak, rounded(job, total->sum * rescale + sum)};
    const line weights = {(char *)powers, sizeof *powers, count, SEAM_F64};
    for (int64_t e = 0; e < job->out.length; e++) {
        const line values = slice(column_in(job->values, e), start, start + count);
        outputs[e] = rounded(job, outputs[e] * rescale + dot_in_order(job, weights, values).f);
    }
}

/* The weights are cast to the input's type for the second product, and divided only at the end. */
static bool flash_attention(struct job *job) {
    double *outputs = allocate(job, job->out.length, sizeof *outputs);
    if (outputs == NULL) return true;
    memset(outputs, 0, job->out.length * sizeof *outputs);
    exp_sum total = {-INFINITY, 0};
    for (int64_t at = 0; at < job->seen; at += KEY_BLOCK) attend_to_block(job, at, &total, outputs);
    for (int64_t e = 0; e < job->out.length; e++) {
        put(job->out, e, real(outputs[e] * rounded(job, 1 / total.sum)));
    }
    free(outputs);
    return true;
}

/* Three kernels, which pass the scores and the weights on in the input's type. A score that
 * overflows it would make the kernel wrong, and stays wide. */
static bool unfused_attention(struct job *job) {
    double *scores = allocate(job, job->seen, sizeof *scores);
    if (scores == NULL) return true;
    for (int64_t j = 0; j < job->seen; j++) {
        const double score = score_of(job, j, job->scale);
        scores[j] = isfinite(stored(job, score)) ? stored(job, score) : score;
    }
    const line weights = {(char *)scores, sizeof *scores, job->seen, SEAM_F64};
    plain_weigh(job, weights);
    for (int64_t j = 0; j < job->seen; j++) scores[j] = stored(job, scores[j]);
    for (int64_t e = 0; e < job->out.length; e++) {
        put(job->out, e, split_k(job, weights, column_in(job->values, e)));
    }
    free(scores);
    return true;
}

const struct kind product_kinds[] = {
    {"dot_in_order", "matmul", .hooks.dot = dot_in_order},
    {"split_k", "matmul", .hooks.dot = split_k},
    {"tf32_products", "matmul", .hooks.dot = tf32_products},
    {"flash_attention", "attention", .hooks.kernel = flash_attention},
    {"unfused_attention", "attention", .hooks.kernel = unfused_attention},
    {0},
};
