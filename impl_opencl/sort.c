#include "kernels/params/sort.h"
#include "task.h"

extern const char sort_source[];

/* Somewhere for the keys and their values to be. Without values, that operand is zeroed. */
typedef struct pairs {
    operand keys, values;
} pairs;

static pairs pairs_in(const DLTensor *tensors, bool has_values) {
    const int axis = tensors[0].ndim - 1;
    return (pairs){lines_along(&tensors[0], axis),
                   has_values ? lines_along(&tensors[1], axis) : (operand){0}};
}

static void route(task *t, pairs from, pairs to) {
    t->input = from.keys;
    t->side_input = from.values;
    t->output = to.keys;
    t->side_output = to.values;
}

static i64 bytes_of(const task *t, operand like) {
    return t->grid.lines * t->grid.length * like.view.format.size;
}

static operand spare_copy(task *t, operand like) {
    return dense_lines(t->call->scratch.data, reserve(t, bytes_of(t, like)), like.view.format,
                       t->grid.length);
}

static void sort_by_digits(task *t, sort_params *params, pairs from, pairs out) {
    const i64 bits = 8 * from.keys.view.format.size, span = t->grid.span;
    const bool in_place = !seam_is(t->call, "in_place", "none");
    const pairs spare = {spare_copy(t, out.keys), spare_copy(t, out.values)};
    reserve_totals(t, t->grid.chunks > 1 ? t->grid.chunks * params->radix : 0, sizeof(u64));
    const i64 local_bytes =
        spine_bytes(t) + params->radix * (8 + 4 * span) + (span > 1 ? 3 * span * t->grid.items : 0);

    /* Passes alternate so as to end in the output, unless the first would overwrite its input. */
    bool to_spare = in_place || bits / t->tuning.radix_bits % 2 == 0;
    for (params->shift = 0; params->shift < bits; params->shift += t->tuning.radix_bits) {
        const pairs to = to_spare ? spare : out;
        route(t, from, to);
        launch_scan_of_totals(t, local_bytes);
        launch(t, span == 1 ? "scatter_lines" : "scatter_tiles", local_bytes);
        from = to;
        to_spare = !to_spare;
    }
    if (!to_spare) {
        copy_bytes(t, out.keys, spare.keys, bytes_of(t, out.keys));
        copy_bytes(t, out.values, spare.values, bytes_of(t, out.values));
    }
}

void run_sort(task *t, const seam_call *call) {
    const DLTensor *keys = &call->inputs[0];
    const i64 count = seam_element_count(keys), length = keys->shape[keys->ndim - 1];
    if (count == 0) return;
    sort_params params = {.descending = seam_int(call, "descending") != 0,
                          .nan_is_greatest = seam_is(call, "nan", "greatest"),
                          .zeros_tie = seam_is(call, "zeros", "equal"),
                          .has_values = call->input_count == 2,
                          .radix = INT64_C(1) << t->tuning.radix_bits};
    use_program(t, sort_source, count, &params, sizeof params);
    PIN(t, params, descending);
    PIN(t, params, nan_is_greatest);
    PIN(t, params, zeros_tie);
    PIN(t, params, has_values);
    PIN(t, params, radix);

    const pairs in = pairs_in(call->inputs, params.has_values);
    const pairs out = pairs_in(call->outputs, params.has_values);
    grid_request rows = {.lines = count / length, .length = length};
    if (length <= t->tuning.work_group) {
        t->tuning.for_cpu = false; /* any device gives each key a work-item */
        t->tuning.items = 1;
        t->tuning.min_chunk = t->tuning.work_group;
        t->grid = make_grid(&t->tuning, rows);
        route(t, in, out);
        launch(t, "rank_rows", t->tuning.work_group * (i64)sizeof(u64));
    } else {
        rows.one_line = true;
        t->grid = make_grid(&t->tuning, rows);
        sort_by_digits(t, &params, in, out);
    }
}
