#include "model.h"

exp_sum exp_sum_of(line logits, int64_t begin, int64_t end) {
    exp_sum total = {-INFINITY, 0};
    for (int64_t i = begin; i < end; i++) total.peak = fmax(total.peak, get(logits, i).f);
    if (total.peak == -INFINITY) return total;
    long double sum = 0;
    for (int64_t i = begin; i < end; i++) sum += exp(get(logits, i).f - total.peak);
    total.sum = (double)sum;
    return total;
}

exp_sum joined(exp_sum a, exp_sum b) {
    const double peak = fmax(a.peak, b.peak);
    if (peak == -INFINITY) return a;
    return (exp_sum){peak, a.sum * exp(a.peak - peak) + b.sum * exp(b.peak - peak)};
}

exp_sum plain_exp_sum(const struct job *job, line logits) {
    exp_sum total = {-INFINITY, 0};
    for (int64_t at = 0; at < logits.length; at += job->tile) {
        total = joined(total, exp_sum_of(logits, at, tile_end(job, at, logits.length)));
    }
    return total;
}

static void softmax_line(const struct job *job) {
    const exp_sum total = (job->hooks->exp_sum ? job->hooks->exp_sum : plain_exp_sum)(job, job->in);
    const double log_sum = log(total.sum);
    for (int64_t i = 0; i < job->in.length; i++) {
        const double shifted = get(job->in, i).f - total.peak;
        put(job->out, i, real(job->takes_log ? shifted - log_sum : exp(shifted) / total.sum));
    }
}

void model_softmax(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    job->axis = (int)seam_int(job->call, "axis");
    job->takes_log = seam_int(job->call, "log") != 0;
    each_line(job, softmax_line, (binding[]){{&job->in, in}, {&job->out, out}}, 2);
}
