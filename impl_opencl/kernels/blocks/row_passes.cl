/* Maps each element of a row by statistics of the whole row. A row that fits in local memory is
 * read once. A longer one is split into chunks, which are measured, and then read again. Needs:
 *   measure()         loads a stage, and gives its statistics as a `partial`
 *   staged_scaling(), store_staged()   the map from what measure() left in the stage
 *   scaling_for(), store_scaled()      the map from the elements themselves */
#include "stage.cl"

kernel void whole_rows(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const stage x = stage_at(&t, 0);
    const partial own = measure(&t, x);
    const scaling how = staged_scaling(&t, own, group_reduce(&t, own));
    HOT_LOOP
    for (int cell = 0; cell < x.count; cell++) {
        store_staged(&t, how, position_of(x, cell), filled_in(&t, x, cell), get_cell(x, cell));
    }
}

kernel void measure_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    partial own = identity(&t);
    long start = t.begin;
    do {
        own = join(&t, own, measure(&t, stage_at(&t, start)));
        keep_in_step();
        start += tile_length(&t);
    } while (start < t.end);
    const partial total = group_reduce(&t, own);
    if (t.active && t.slot == 0) totals(&t)[t.chunk] = total;
}

/* Each work-group joins the row's totals for itself, which is cheaper than another launch. */
kernel void finish_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    long from, to;
    const scaling how = scaling_for(&t, group_reduce(&t, fold_totals(&t, &from, &to)));
    long start = t.begin;
    do {
        const long stop = stop_of(&t, start, tile_length(&t));
        HOT_LOOP
        for (long i = start + t.slot; i < stop; i += t.frame.grid.span * ALONG) {
            const int count = filled(&t, i, stop);
            store_scaled(&t, how, i, count, load_reals(t.input, i, count));
        }
        keep_in_step();
        start += tile_length(&t);
    } while (start < t.end);
}
