/* The line is sorted, with each element's index as its value, and the first k items are stored. */
#include "model.h"

#include <stdlib.h>

static void take_best(const struct job *job) {
    const int64_t n = job->keys.length;
    item *items = allocate(job, 2 * n, sizeof *items);
    if (items == NULL) return;
    order_line(job, items, items + n);
    for (int64_t i = 0; i < job->out_keys.length; i++) {
        put_bits(job->out_keys, i, items[i].key);
        put_bits(job->indices, i, items[i].value);
    }
    free(items);
}

void model_top_k(struct job *job) {
    const seam_call *call = job->call;
    const DLTensor *in = call->inputs, *out = call->outputs;
    if (seam_element_count(out) == 0) return;
    job->axis = (int)seam_int(call, "axis");
    job->ordering = (struct ordering){.descending = seam_is(call, "combine", "max"),
                                      .stable = seam_is(call, "ties", "first"),
                                      .nans_tie = true,
                                      .zeros_tie = true};
    const binding bindings[] = {{&job->keys, in}, {&job->out_keys, out}, {&job->indices, out + 1}};
    each_line(job, take_best, bindings, 3);
}
