#include "model.h"

bool plain_beats(const struct job *job, int64_t i, int64_t best) {
    const seam_type type = job->in.type;
    const number x = load(job, job->in, i), leader = load(job, job->in, best);
    if (is_nan(type, x) != is_nan(type, leader)) {
        return is_nan(type, x) != (job->fold.nan == SEAM_NAN_SKIP);
    }
    return job->fold.combine == SEAM_MIN ? less(type, x, leader) : less(type, leader, x);
}

static void find_best(const struct job *job) {
    const struct hooks *hooks = job->hooks;
    int64_t best = 0;
    for (int64_t i = 1; i < job->in.length; i++) {
        if (hooks->beats ? hooks->beats(job, i, best) : plain_beats(job, i, best)) best = i;
    }
    put(job->out, 0, load(job, job->in, best));
    put(job->indices, 0, whole(best));
}

void model_arg_reduce(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    prepare_fold(job, in, out);
    const binding bindings[] = {{&job->in, in}, {&job->out, &out[0]}, {&job->indices, &out[1]}};
    each_line(job, find_best, bindings, 3);
}
