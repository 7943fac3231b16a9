#include "model.h"

static number difference(number after, number before) {
    return (number){.f = after.f - before.f, .imag = after.imag - before.imag};
}

number half_difference(seam_type type, number after, number before) {
    const number rise = narrowed(type, difference(after, before));
    return (number){.f = rise.f / 2, .imag = rise.imag / 2};
}

static void differentiate(const struct job *job) {
    const int64_t last = job->in.length - 1;
    for (int64_t i = 0; i < job->out.length; i++) {
        const number before = load(job, job->in, larger(i - 1, 0));
        const number after = load(job, job->in, smaller(i + 1, last));
        const bool inside = i > 0 && i < last;
        put(job->out, i,
            inside ? half_difference(job->in.type, after, before) : difference(after, before));
    }
}

void model_gradient(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    for (int k = 0; k < 2; k++) {
        job->axis = in->ndim - 2 + k;
        each_line(job, differentiate, (binding[]){{&job->in, in}, {&job->out, &out[k]}}, 2);
    }
}
