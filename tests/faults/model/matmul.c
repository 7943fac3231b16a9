/* A line is one row of the product: a row of a, times the matrix b. */
#include "model.h"

number plain_dot(const struct job *job, line a, line b) {
    if (seam_is_integer(job->in.type)) {
        int64_t sum = 0;
        for (int64_t k = 0; k < a.length; k++) sum += get(a, k).i * get(b, k).i;
        return whole(sum);
    }
    double sum = 0;
    for (int64_t at = 0; at < a.length; at += job->tile) {
        double partial = 0;
        for (int64_t k = at, end = tile_end(job, at, a.length); k < end; k++) {
            partial += get(a, k).f * get(b, k).f;
        }
        sum += partial;
    }
    return real(sum);
}

static void multiply_row(const struct job *job) {
    for (int64_t j = 0; j < job->out.length; j++) {
        const line column = column_in(job->right, j);
        put(job->out, j, (job->hooks->dot ? job->hooks->dot : plain_dot)(job, job->in, column));
    }
}

void model_matmul(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    if (seam_element_count(out) == 0) return;
    job->axis = out->ndim - 1;
    job->line_count = seam_line_count(out, job->axis);
    const int64_t rows = out->shape[job->axis - 1];
    for (int64_t batch = 0; batch < job->line_count / rows; batch++) {
        const matrix a = matrix_of(&in[0], batch), c = matrix_of(out, batch);
        job->right = matrix_of(&in[1], batch);
        for (int64_t i = 0; i < rows; i++, job->line_index++) {
            job->in = row_in(a, i);
            job->out = row_in(c, i);
            run_line(job, multiply_row);
        }
    }
}
