/* The first pass of a scan. Needs what fold.cl does. */
#include "fold.cl"

kernel void total_chunks(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const partial total = fold_chunk(&t, t.begin);
    if (t.active && t.slot == 0) totals(&t)[t.chunk] = total;
}
