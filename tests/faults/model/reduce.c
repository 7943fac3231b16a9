#include "model.h"

number reduced(const struct job *job, int64_t begin, int64_t end) {
    if (end > begin) return combine(job, first_carry(job), fold_span(job, begin, end));
    if (job->fold.nan != SEAM_NAN_SKIP_UNLESS_ALL || job->fold.has_init) return first_carry(job);
    return job->fold.combine == SEAM_MIN ? highest(job->out.type) : lowest(job->out.type);
}

static void reduce_line(const struct job *job) {
    put(job->out, 0, reduced(job, 0, job->in.length));
}

void model_reduce(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, in, out);
    each_line(job, reduce_line, (binding[]){{&job->in, in}, {&job->out, out}}, 2);
}
