/* A reduction in two passes, or one if each line is a single chunk. Needs what fold.cl does, and
 * finish(), which stores a line's result. */
#include "fold.cl"

kernel void reduce_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const partial total = fold_chunk(&t, t.begin);
    if (t.active && t.slot == 0) {
        if (t.frame.grid.chunks == 1) {
            finish(&t, total);
        } else {
            totals(&t)[t.chunk] = total;
        }
    }
}

kernel void reduce_totals(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    long from, to;
    const partial total = group_reduce(&t, fold_totals(&t, &from, &to));
    if (t.active && t.slot == 0) finish(&t, total);
}
