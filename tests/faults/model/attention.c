/* A line is one query, with the keys and values of its head's group. */
#include "model.h"

#include <stdlib.h>

void divide_powers(line scores, exp_sum total) {
    for (int64_t j = 0; j < scores.length; j++) {
        put(scores, j, real(exp(get(scores, j).f - total.peak) / total.sum));
    }
}

void plain_weigh(const struct job *job, line scores) {
    divide_powers(scores, plain_exp_sum(job, scores));
}

static void attend(const struct job *job) {
    double *scores = allocate(job, job->seen, sizeof *scores);
    if (scores == NULL) return;
    for (int64_t j = 0; j < job->seen; j++) {
        scores[j] = job->scale * plain_dot(job, job->in, row_in(job->right, j)).f;
    }
    const line weights = {(char *)scores, sizeof *scores, job->seen, SEAM_F64};
    (job->hooks->weigh ? job->hooks->weigh : plain_weigh)(job, weights);
    for (int64_t e = 0; e < job->out.length; e++) {
        put(job->out, e, plain_dot(job, weights, column_in(job->values, e)));
    }
    free(scores);
}

static int64_t seen_by_first_query(const seam_call *call, int64_t queries, int64_t keys) {
    if (seam_is(call, "causal", "top_left")) return 1;
    return seam_is(call, "causal", "bottom_right") ? keys - queries + 1 : keys;
}

void model_attention(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    if (seam_element_count(out) == 0) return;
    const int64_t queries = in[0].shape[2], keys = in[1].shape[2];
    const int64_t heads_per_group = in[0].shape[1] / in[1].shape[1];
    const int64_t first_seen = seen_by_first_query(job->call, queries, keys);
    job->axis = 3;
    job->line_count = seam_line_count(out, job->axis);
    job->scale = seam_real(job->call, "scale");
    if (job->scale == 0) job->scale = 1 / sqrt((double)in[0].shape[3]);
    for (int64_t head = 0; head < job->line_count / queries; head++) {
        const matrix q = matrix_of(&in[0], head), results = matrix_of(out, head);
        job->right = matrix_of(&in[1], head / heads_per_group);
        job->values = matrix_of(&in[2], head / heads_per_group);
        for (int64_t i = 0; i < queries; i++, job->line_index++) {
            job->in = row_in(q, i);
            job->out = row_in(results, i);
            job->seen = larger(0, smaller(first_seen + i, keys));
            run_line(job, attend);
        }
    }
}
