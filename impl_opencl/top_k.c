#include "sort.h"
#include "vectors.h"

extern const char top_k_source[];

enum {
    SHRINK = 8,     /* a chunk holds at least this many times k */
    SPARSE = 64,    /* and with this many, most vectors hold none of the best */
    SMALL_CHUNK = 8 /* times min_chunk: too little work to miss the rest of the device */
};

/* Queues a round that keeps the best k of each chunk, unless sorting what is left does better. */
static bool keep_best(task *t, sorting *job) {
    const ranking_params params = {job->order, job->only_first};
    if (job->length < 2 * params.k || ranks_directly(&t->tuning, job->length)) return false;
    tuning tuned = t->tuning;
    tuned.min_chunk = greatest(tuned.min_chunk, SHRINK * params.k);
    const grid g = make_grid(
        &tuned, (grid_request){.lines = job->lines, .length = job->length, .one_line = true});
    const i64 chunk = least(g.chunk, g.length);
    const bool leaves_units_idle = g.lines * g.chunks < tuned.compute_units;
    if (chunk > INT32_MAX || (leaves_units_idle && chunk > SMALL_CHUNK * t->tuning.min_chunk)) {
        return false;
    }

    use_program(t, top_k_source, job->lines * job->length, &params, sizeof params);
    pin_order(t, params.order);
    t->grid = g;
    if (t->vectorized && chunk >= SPARSE * params.k) {
        t->along = MIN_VECTOR_WIDTH;
        t->word_bytes = (int)greatest(job->from.keys.view.format.size, 4);
    }
    t->partial_bytes = sizeof(u64);
    const i64 full_chunks = g.chunks - 1;
    job->length = full_chunks * params.k + least(params.k, g.length - full_chunks * g.chunk);
    const pairs kept = reserve_pairs(t, job->to, job->lines, job->length);
    route(t, job->from, kept);
    launch(t, "keep_best", spine_bytes(t) + (SELECT_RADIX + 3) * (i64)sizeof(uint32_t));
    job->from = kept;
    return true;
}

void run_top_k(task *t, const seam_call *call) {
    const DLTensor *values = &call->inputs[0];
    const int axis = (int)seam_int(call, "axis");
    if (seam_element_count(&call->outputs[0]) == 0) return;
    /* A stable sort of the survivors meets every convention at once. */
    sorting job = {
        .order = {.descending = seam_is(call, "combine", "max"),
                  .nan = NAN_GREATEST,
                  .zeros_tie = true},
        .from.keys = lines_along(values, axis),
        .to = {lines_along(&call->outputs[0], axis), lines_along(&call->outputs[1], axis)},
        .lines = seam_line_count(values, axis),
        .length = values->shape[axis],
        .only_first = call->outputs[0].shape[axis]};
    while (keep_best(t, &job)) continue;
    launch_sort(t, job);
}
