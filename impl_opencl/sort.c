#include "sort.h"

#include "kernels/params/sort.h"

extern const char sort_source[];

enum { CPU_RANKED_LENGTH = 32 };

void route(task *t, pairs from, pairs to) {
    t->input = from.keys;
    t->side_input = from.values;
    t->output = to.keys;
    t->side_output = to.values;
}

pairs reserve_pairs(task *t, pairs like, i64 lines, i64 length) {
    const operand keys = reserve_lines(t, like.keys.view.format, lines, length);
    return (pairs){keys, reserve_lines(t, like.values.view.format, lines, length)};
}

static void sort_by_digits(task *t, sort_params *params, sorting job) {
    const i64 bits = 8 * job.from.keys.view.format.size, span = t->grid.span;
    const i64 last_place = params->last_place;
    const pairs spare = reserve_pairs(t, job.to, job.lines, job.length);
    const pairs home = job.only_first ? reserve_pairs(t, job.to, job.lines, job.length) : job.to;
    reserve_totals(t, t->grid.chunks > 1 ? t->grid.chunks * params->radix : 0, sizeof(u64));
    const i64 local_bytes =
        spine_bytes(t) + params->radix * (8 + 4 * span) + (span > 1 ? 3 * span * t->grid.items : 0);

    /* Passes alternate so as to end in the output, unless the first would overwrite its input. */
    bool to_spare = job.in_place || bits / t->tuning.radix_bits % 2 == 0;
    pairs from = job.from;
    for (params->shift = 0; params->shift < bits; params->shift += t->tuning.radix_bits) {
        const bool last = params->shift + t->tuning.radix_bits == bits;
        const pairs to = to_spare ? spare : last ? job.to : home;
        params->last_place = last ? last_place : INT64_MAX;
        route(t, from, to);
        launch_scan_of_totals(t, local_bytes);
        launch(t, span == 1 ? "scatter_lines" : "scatter_tiles", local_bytes);
        from = to;
        to_spare = !to_spare;
    }
    if (!to_spare) {
        const i64 count = job.lines * job.length;
        copy_bytes(t, job.to.keys, spare.keys, count * spare.keys.view.format.size);
        copy_bytes(t, job.to.values, spare.values, count * spare.values.view.format.size);
    }
}

bool ranks_directly(const tuning *t, i64 length) {
    return length <= (t->for_cpu ? least(t->work_group, CPU_RANKED_LENGTH) : t->work_group);
}

void launch_sort(task *t, sorting job) {
    sort_params params = {.order = job.order,
                          .has_values = job.to.values.view.format.size != 0,
                          .radix = INT64_C(1) << t->tuning.radix_bits,
                          .last_place = job.only_first ? job.only_first - 1 : INT64_MAX};
    use_program(t, sort_source, job.lines * job.length, &params, sizeof params);
    pin_order(t, params.order);
    PIN(t, params, has_values);
    PIN(t, params, radix);
    if (!job.only_first) PIN(t, params, last_place);

    grid_request rows = {.lines = job.lines, .length = job.length};
    if (ranks_directly(&t->tuning, job.length)) {
        t->tuning.for_cpu = false; /* any device gives each key a work-item */
        t->tuning.items = 1;
        t->tuning.min_chunk = t->tuning.work_group;
        t->grid = make_grid(&t->tuning, rows);
        route(t, job.from, job.to);
        launch(t, "rank_rows", t->tuning.work_group * (i64)sizeof(u64));
    } else {
        rows.one_line = true;
        t->grid = make_grid(&t->tuning, rows);
        sort_by_digits(t, &params, job);
    }
}

static pairs pairs_in(const DLTensor *tensors, bool has_values) {
    const int axis = tensors[0].ndim - 1;
    return (pairs){lines_along(&tensors[0], axis),
                   has_values ? lines_along(&tensors[1], axis) : (operand){0}};
}

void run_sort(task *t, const seam_call *call) {
    const DLTensor *keys = &call->inputs[0];
    const i64 count = seam_element_count(keys), length = keys->shape[keys->ndim - 1];
    if (count == 0) return;
    const ordering order = {.descending = seam_int(call, "descending") != 0,
                            .nan = seam_is(call, "nan", "greatest") ? NAN_GREATEST : NAN_BY_SIGN,
                            .zeros_tie = seam_is(call, "zeros", "equal")};
    launch_sort(t, (sorting){.order = order,
                             .from = pairs_in(call->inputs, call->input_count == 2),
                             .to = pairs_in(call->outputs, call->input_count == 2),
                             .lines = count / length,
                             .length = length,
                             .in_place = !seam_is(call, "in_place", "none")});
}
