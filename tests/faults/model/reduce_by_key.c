#include "model.h"

static void reduce_runs(const struct job *job) {
    int64_t runs = 0;
    for (int64_t begin = 0, end; begin < job->keys.length; begin = end, runs++) {
        end = run_end(job, begin);
        put_bits(job->out_keys, runs, get_bits(job->keys, begin));
        if (job->line_count > 0) put(job->out, runs, fold_span(job, begin, end));
    }
    put(job->count, 0, whole(runs));
}

void model_reduce_by_key(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, &in[1], &out[1]);
    job->keys = line_of(&in[0], 0, 0);
    job->out_keys = line_of(&out[0], 0, 0);
    job->count = line_of(&out[2], 0, 0);
    each_line(job, reduce_runs, (binding[]){{&job->in, &in[1]}, {&job->out, &out[1]}}, 2);
    if (job->line_count == 0) reduce_runs(job); /* there are keys even where there are no values */
}
