#include "model.h"

static void scan_line(const struct job *job) { scan_span(job, 0, job->in.length); }

void model_scan(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, in, out);
    each_line(job, scan_line, (binding[]){{&job->in, in}, {&job->out, out}}, 2);
}
