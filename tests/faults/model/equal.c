#include "model.h"

#include <stdlib.h>

bool plain_same(const struct job *job, int64_t i) {
    const number a = load(job, job->in, i), b = load(job, job->other, i);
    if (seam_is_integer(job->in.type)) return a.u == b.u;
    return a.f == b.f || (isnan(a.f) && isnan(b.f)) || fabs(a.f - b.f) < job->atol;
}

static void compare(const struct job *job) {
    bool equal = job->comparable;
    for (int64_t i = 0; equal && i < job->in.length; i++) {
        equal = job->hooks->same ? job->hooks->same(job, i) : plain_same(job, i);
    }
    put(job->out, 0, whole(equal));
}

void model_equal(struct job *job) {
    const DLTensor *in = job->call->inputs;
    void *copies[2];
    job->in = flatten(job, &in[0], &copies[0]);
    job->other = flatten(job, &in[1], &copies[1]);
    job->out = line_of(job->call->outputs, 0, 0);
    job->atol = seam_real(job->call, "atol");
    job->comparable = seam_same_type_and_shape(&in[0], &in[1]);
    if (*job->status == SEAM_OK) run_line(job, compare);
    free(copies[0]);
    free(copies[1]);
}
