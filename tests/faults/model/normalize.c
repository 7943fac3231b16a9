#include "model.h"

double mean_of(line l) {
    long double sum = 0;
    for (int64_t i = 0; i < l.length; i++) sum += get(l, i).f;
    return (double)(sum / l.length);
}

double mean_square_about(line l, double centre) {
    long double sum = 0;
    for (int64_t i = 0; i < l.length; i++) {
        const double deviation = get(l, i).f - centre;
        sum += deviation * deviation;
    }
    return (double)(sum / l.length);
}

moments plain_moments(const struct job *job) {
    const double centre = job->is_layer ? mean_of(job->in) : 0;
    return (moments){centre, mean_square_about(job->in, centre)};
}

static void normalize_row(const struct job *job) {
    const moments row = (job->hooks->moments ? job->hooks->moments : plain_moments)(job);
    const double spread = sqrt(row.mean_square + job->eps);
    for (int64_t i = 0; i < job->in.length; i++) {
        const double scaled = (get(job->in, i).f - row.centre) / spread * get(job->other, i).f;
        put(job->out, i, real(job->bias.length > 0 ? scaled + get(job->bias, i).f : scaled));
    }
}

void model_normalize(struct job *job) {
    const DLTensor *in = job->call->inputs, *out = job->call->outputs;
    if (seam_element_count(out) == 0) return;
    job->axis = in->ndim - 1;
    job->is_layer = seam_is(job->call, "kind", "layer");
    job->eps = seam_real(job->call, "eps");
    job->other = line_of(&in[1], 0, 0);
    if (job->call->input_count == 3) job->bias = line_of(&in[2], 0, 0);
    each_line(job, normalize_row, (binding[]){{&job->in, in}, {&job->out, out}}, 2);
}
