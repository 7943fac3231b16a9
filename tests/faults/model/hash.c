#include "model.h"

#include <seam/hash.h>

#include <stdlib.h>

uint64_t canonical_bits(line l, int64_t i) {
    if (seam_is_integer(l.type)) return get_bits(l, i);
    const double x = get(l, i).f;
    return isnan(x) ? all_bits(l.type) : x == 0 ? 0 : get_bits(l, i);
}

static void digest(const struct job *job) {
    uint64_t sum = 0;
    for (int64_t i = 0; i < job->in.length; i++) {
        sum += job->hooks->term ? job->hooks->term(job, i)
                                : seam_hash_term(i, canonical_bits(job->in, i));
    }
    put_bits(job->out, 0, seam_hash_finish(job->header, sum));
}

/* Each input is one line. */
void model_hash(struct job *job) {
    const seam_call *call = job->call;
    job->line_count = call->input_count;
    for (job->line_index = 0; job->line_index < job->line_count; job->line_index++) {
        void *copy;
        job->in = flatten(job, &call->inputs[job->line_index], &copy);
        job->out = slice(line_of(call->outputs, 0, 0), job->line_index, job->line_index + 1);
        job->header = seam_hash_header(&call->inputs[job->line_index]);
        run_line(job, digest);
        free(copy);
    }
}
