#include "task.h"

extern const char select_source[];

/* In place, a chunk's results land on values that an earlier chunk may not have read yet. So the
 * chunks go through scratch in batches, each a small share of the input. */
enum { BATCHES = 32, MIN_BATCH_CHUNKS = 8 };

static void compact(task *t, i64 chunks) {
    const i64 tile = t->grid.span * t->grid.items;
    if (t->grid.span == 1) {
        launch_chunks(t, "compact_lines", chunks, 0);
    } else {
        launch_chunks(t, "compact_tiles", chunks, spine_bytes(t) + 3 * tile);
    }
}

static void compact_in_batches(task *t) {
    const operand values = t->side_input, kept = t->output;
    const format element = values.view.format;
    const i64 batch = greatest(t->grid.chunks / BATCHES, MIN_BATCH_CHUNKS);
    const operand staging =
        reserve_lines(t, element, 1, least(batch * t->grid.chunk, t->grid.length));
    for (i64 first = 0; first < t->grid.chunks; first += batch) {
        const i64 chunks = least(batch, t->grid.chunks - first);
        t->grid.first_chunk = first;
        t->side_input = values;
        t->output = staging;
        compact(t, chunks);
        t->side_input = staging;
        t->output = kept;
        launch_chunks(t, "move_batch", chunks, 0);
    }
}

void run_select(task *t, const seam_call *call) {
    const i64 length = call->inputs[0].shape[0], no_params = 0;
    const bool in_place = seam_is(call, "in_place", "values");
    if (in_place) t->tuning.groups_per_unit *= BATCHES; /* one batch should fill the device */
    use_program(t, select_source, length, &no_params, sizeof no_params);
    t->grid = single_line(&t->tuning, length);
    t->input = lines_along(&call->inputs[1], 0);
    t->side_input = lines_along(&call->inputs[0], 0);
    t->output = lines_along(&call->outputs[0], 0);
    t->side_output = lines_along(&call->outputs[1], 0);
    reserve_totals(t, t->grid.chunks, sizeof(u64));
    launch_scan_of_totals(t, spine_bytes(t));
    if (in_place) {
        compact_in_batches(t);
    } else {
        compact(t, t->grid.chunks);
    }
}
