#include "model.h"

static void reduce_segments(const struct job *job) {
    for (int64_t s = 0; s < job->out.length; s++) {
        put(job->out, s, reduced(job, index_at(job, s), index_at(job, s + 1)));
    }
}

void model_segmented_reduce(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, in, out);
    job->indices = line_of(&in[1], 0, 0);
    each_line(job, reduce_segments, (binding[]){{&job->out, out}, {&job->in, in}}, 2);
}
