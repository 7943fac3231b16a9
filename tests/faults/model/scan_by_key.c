#include "model.h"

/* A run's end is found before its results are stored, so they may lie over the keys. */
static void scan_runs(const struct job *job) {
    for (int64_t begin = 0, end; begin < job->keys.length; begin = end) {
        end = run_end(job, begin);
        scan_span(job, begin, end);
    }
}

void model_scan_by_key(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, &in[1], out);
    job->keys = line_of(&in[0], 0, 0);
    each_line(job, scan_runs, (binding[]){{&job->in, &in[1]}, {&job->out, out}}, 2);
}
