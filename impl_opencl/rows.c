#include "rows.h"

#include "vectors.h"

enum {
    MAX_STAGED_BYTES =
        1 << 17,  /* beyond this a CPU's cache lets go, and a GPU runs too few groups */
    SMALL_ROW = 8 /* times min_chunk: too little work to miss the rest of the device */
};

/* The local memory for a tile of every lane, as the work-items hold it. */
static i64 staged_bytes(const task *t, grid g) {
    return g.lanes * g.span * round_up(g.items, t->along) * t->pack * t->word_bytes;
}

/* The grid on which each row is one chunk and one tile. */
static grid whole_rows(const task *t, i64 room) {
    grid g = t->grid;
    g.items = divide_up(g.length, g.span) | (g.span == 1 && !t->tuning.for_cpu);
    g.chunk = g.span * g.items;
    g.chunks = 1;
    while (t->tuning.for_cpu && g.lanes > 1 && staged_bytes(t, g) > room) g.lanes /= 2;
    return g;
}

void launch_rows(task *t, const char *source, const rows_params *params, int axis, i64 statistics) {
    const DLTensor *values = &t->call->inputs[0];
    const format element = format_of(values);
    use_program(t, source, seam_element_count(values), params, sizeof *params);
    use_reals(t, element);
    if (seam_element_count(values) == 0) return;
    PIN(t, *params, logarithm);
    PIN(t, *params, centers);
    PIN(t, *params, has_bias);
    t->input = lines_along(values, axis);
    t->output = lines_along(&t->call->outputs[0], axis);
    plan_vectors(t, request_along(values, axis), greatest(element.size, 4), MIN_VECTOR_WIDTH);
    t->partial_bytes = statistics * t->word_bytes * width_of(t);

    /* A driver may keep a little local memory for itself. */
    const i64 room = least(t->tuning.local_bytes * 7 / 8, MAX_STAGED_BYTES) - spine_bytes(t);
    const grid whole = whole_rows(t, room);
    const bool needs_splitting =
        t->grid.chunks > 1 && t->grid.length > SMALL_ROW * t->tuning.min_chunk;
    if (staged_bytes(t, whole) <= room && !needs_splitting) {
        t->grid = whole;
        launch(t, "whole_rows", spine_bytes(t) + staged_bytes(t, whole));
        return;
    }
    while (staged_bytes(t, t->grid) > room && t->grid.items > t->along) {
        t->grid.items = round_up(t->grid.items / 2, t->along);
    }
    reserve_totals(t, t->grid.chunks, t->partial_bytes);
    launch(t, "measure_chunks", spine_bytes(t) + staged_bytes(t, t->grid));
    launch(t, "finish_chunks", spine_bytes(t));
}
