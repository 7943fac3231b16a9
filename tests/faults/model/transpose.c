#include "model.h"

static void copy_row(const struct job *job) {
    for (int64_t i = 0; i < job->out.length; i++) move(job->out, i, job->in, i);
}

void model_transpose(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    const int64_t first = seam_int(job->call, "first"), second = seam_int(job->call, "second");
    int64_t strides[SEAM_MAX_RANK];
    memcpy(strides, in->strides, in->ndim * sizeof *strides);
    strides[first] = in->strides[second];
    strides[second] = in->strides[first];
    DLTensor swapped = *in;
    swapped.shape = out->shape;
    swapped.strides = strides;
    job->axis = out->ndim - 1;
    each_line(job, copy_row, (binding[]){{&job->out, out}, {&job->in, &swapped}}, 2);
}
