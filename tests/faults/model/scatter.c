#include "model.h"

#include <stdlib.h>

static bool is_applied(const struct job *job, int64_t j) {
    return job->hooks->keeps == NULL || job->hooks->keeps(job, j);
}

static void set_cells(const struct job *job) {
    for (int64_t i = 0; i < job->out.length; i++) move(job->out, i, job->in, i);
    for (int64_t j = 0; j < job->other.length; j++) {
        if (is_applied(job, j)) move(job->out, index_at(job, j), job->other, j);
    }
}

static void combine_cells(const struct job *job) {
    number *cells = allocate(job, job->out.length, sizeof *cells);
    if (cells == NULL) return;
    for (int64_t i = 0; i < job->out.length; i++) cells[i] = get(job->in, i);
    for (int64_t j = 0; j < job->other.length; j++) {
        number *cell = &cells[index_at(job, j)];
        if (is_applied(job, j)) *cell = combine(job, *cell, get(job->other, j));
    }
    for (int64_t i = 0; i < job->out.length; i++) put(job->out, i, cells[i]);
    free(cells);
}

void model_scatter(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    const bool along = seam_is(job->call, "form", "along");
    prepare_fold(job, in, out);
    job->sets = seam_is(job->call, "combine", "set");
    job->indices = line_of(&in[1], 0, 0);
    const binding bindings[] = {
        {&job->out, out}, {&job->in, in}, {&job->other, &in[2]}, {&job->indices, &in[1]}};
    each_line(job, job->sets ? set_cells : combine_cells, bindings, along ? 4 : 3);
}
