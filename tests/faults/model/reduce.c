#include "model.h"

static void reduce_line(const struct job *job) {
    const seam_type type = job->out.type;
    number total = first_carry(job);
    if (job->in.length > 0) {
        total = combine(job, total, fold_span(job, 0, job->in.length));
    } else if (job->fold.nan == SEAM_NAN_SKIP_UNLESS_ALL && !job->fold.has_init) {
        total = job->fold.combine == SEAM_MIN ? highest(type) : lowest(type);
    }
    put(job->out, 0, total);
}

void model_reduce(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, in, out);
    each_line(job, reduce_line, (binding[]){{&job->in, in}, {&job->out, out}}, 2);
}
