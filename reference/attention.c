/* attention: each query gives softmax(scale * its dot product with each key that it sees) as the
 * weights of the values. One that sees no key comes out as NaN here, and may give anything. */
#include "reference/matrix.h"

#include <stdlib.h>

/* Query i sees key j if j <= i + this. */
static int64_t diagonal_of(const seam_call *call, int64_t queries, int64_t keys) {
    if (seam_is(call, "causal", "top_left")) return 0;
    return seam_is(call, "causal", "bottom_right") ? keys - queries : keys;
}

static void attend(line out, line query, matrix k, matrix v, double scale, int64_t seen,
                   double *weights) {
    double greatest = -INFINITY, sum = 0;
    for (int64_t j = 0; j < seen; j++) {
        weights[j] = scale * line_dot(query, matrix_row(k, j)).real;
        if (weights[j] > greatest) greatest = weights[j];
    }
    for (int64_t j = 0; j < seen; j++) sum += weights[j] = exp(weights[j] - greatest);
    const line all = {SEAM_F64, (char *)weights, sizeof *weights, seen};
    for (int64_t e = 0; e < out.length; e++)
        line_set_real(out, e, seen > 0 ? line_dot(all, matrix_column(v, e)).real / sum : NAN);
}

seam_status reference_attention(const seam_call *call) {
    const DLTensor *all_q = &call->inputs[0], *all_k = &call->inputs[1];
    const int64_t queries = all_q->shape[2], keys = all_k->shape[2];
    const int64_t heads_per_group = all_q->shape[1] / all_k->shape[1];
    const int64_t diagonal = diagonal_of(call, queries, keys);
    const double given = seam_real(call, "scale");
    const double scale = given != 0 ? given : 1 / sqrt((double)all_q->shape[3]);
    double *weights = malloc(((size_t)keys + 1) * sizeof *weights);
    if (weights == NULL) return SEAM_OUT_OF_MEMORY;
    for (int64_t head = 0; head < matrix_count(all_q); head++) { /* of all batches */
        const matrix q = matrix_of(all_q, head), out = matrix_of(&call->outputs[0], head);
        const matrix k = matrix_of(all_k, head / heads_per_group);
        const matrix v = matrix_of(&call->inputs[2], head / heads_per_group);
        for (int64_t i = 0; i < queries; i++) {
            const int64_t seen = i + diagonal < keys ? i + diagonal + 1 : keys;
            attend(matrix_row(out, i), matrix_row(q, i), k, v, scale, seen, weights);
        }
    }
    free(weights);
    return SEAM_OK;
}
