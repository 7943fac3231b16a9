#include "model.h"

#include <stdlib.h>

enum { FIXED_ONE = 1 << 16 };

static int64_t outer_bin(const struct binning *b, bool below, bool at_max) {
    if (below) return b->clamp ? 0 : NO_BIN;
    return b->clamp || (at_max && b->closed) ? b->bins - 1 : NO_BIN;
}

int64_t plain_bin(const struct job *job, number x) {
    const struct binning *b = &job->binning;
    if (seam_is_integer(job->in.type)) {
        const __int128 at = (seam_is_signed(job->in.type) ? (__int128)x.i : x.u) * FIXED_ONE;
        if (at < b->fixed_min || at >= b->fixed_max) {
            return outer_bin(b, at < b->fixed_min, at == b->fixed_max);
        }
        return (int64_t)((at - b->fixed_min) * b->bins / (b->fixed_max - b->fixed_min));
    }
    if (isnan(x.f)) return NO_BIN;
    if (x.f < b->min || x.f >= b->max) return outer_bin(b, x.f < b->min, x.f == b->max);
    return smaller((int64_t)((x.f - b->min) * (double)b->bins / (b->max - b->min)), b->bins - 1);
}

static void count_samples(const struct job *job) {
    uint32_t *counts = (uint32_t *)job->out.at;
    memset(counts, 0, job->out.length * sizeof *counts);
    for (int64_t i = 0; i < job->in.length; i++) {
        const number x = load(job, job->in, i);
        const int64_t bin = job->hooks->bin ? job->hooks->bin(job, x) : plain_bin(job, x);
        if (bin != NO_BIN) counts[bin]++;
    }
}

void model_histogram(struct job *job) {
    const seam_call *call = job->call;
    struct binning *b = &job->binning;
    b->bins = seam_int(call, "bins");
    b->min = seam_real(call, "min");
    b->max = seam_real(call, "max");
    b->clamp = !seam_is(call, "outside", "drop");
    b->closed = !seam_is(call, "upper", "open");
    if (seam_is_integer(seam_type_of(call->inputs))) {
        b->fixed_min = (__int128)(b->min * FIXED_ONE);
        b->fixed_max = (__int128)(b->max * FIXED_ONE);
    }

    void *copy;
    const line samples = flatten(job, call->inputs, &copy);
    const int last = call->outputs->ndim - 1;
    job->line_count = seam_line_count(call->outputs, last);
    for (job->line_index = 0; job->line_index < job->line_count; job->line_index++) {
        const int64_t per_batch = samples.length / job->line_count;
        job->in = slice(samples, job->line_index * per_batch, (job->line_index + 1) * per_batch);
        job->out = line_of(call->outputs, last, job->line_index);
        run_line(job, count_samples);
    }
    free(copy);
}
