#include "model.h"

static void gather_line(const struct job *job) {
    for (int64_t j = 0; j < job->out.length; j++) move(job->out, j, job->in, index_at(job, j));
}

void model_gather(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    const bool along = seam_is(job->call, "form", "along");
    job->axis = (int)seam_int(job->call, "axis");
    job->indices = line_of(&in[1], 0, 0);
    const binding bindings[] = {{&job->out, out}, {&job->in, in}, {&job->indices, &in[1]}};
    each_line(job, gather_line, bindings, along ? 3 : 2);
}
