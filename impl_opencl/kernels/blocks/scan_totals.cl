/* The middle pass of every scan: replaces each of a line's totals by the join of those before it.
 * OpenCL lets no work-group wait for another, so this is a launch of its own. */
#include "group.cl"

kernel void scan_totals(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    long from, to;
    partial total;
    partial running = group_scan(&t, fold_totals(&t, &from, &to), &total);
#pragma unroll 1
    for (long i = from; i < to; i++) {
        const partial next = totals(&t)[i];
        totals(&t)[i] = running;
        running = join(&t, running, next);
    }
    if (t.active && t.slot == 0) totals(&t)[t.frame.total_count] = total;
}
