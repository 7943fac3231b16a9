#include "model.h"

bool plain_keeps(const struct job *job, int64_t i) {
    return job->flags.at[i * job->flags.step] != 0;
}

static void compact(const struct job *job) {
    int64_t kept = 0;
    for (int64_t i = 0; i < job->in.length; i++) {
        if (job->hooks->keeps ? job->hooks->keeps(job, i) : plain_keeps(job, i)) {
            put_bits(job->out, kept++, get_bits(job->in, i));
        }
    }
    put(job->count, 0, whole(kept));
}

void model_select(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    job->count = line_of(&out[1], 0, 0);
    const binding bindings[] = {{&job->in, &in[0]}, {&job->flags, &in[1]}, {&job->out, &out[0]}};
    each_line(job, compact, bindings, 3);
}
