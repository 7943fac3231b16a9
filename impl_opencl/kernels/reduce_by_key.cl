/* reduce_by_key: a scan by key that stores only where a run ends. The count of heads so far rides
 * along in the same scan and says where to store, so each result is written once, with no atomics
 * and no pass to mend runs that cross a chunk. */
#include "blocks/keyed.cl"

#include "blocks/tile.cl"

enum { STORES_TILE = false };

INLINE void close_run(const task *t, partial run, long last) {
    store_output(t, run.heads - 1, run.value);
    if (t->line == 0) move_element(t->side_output, run.heads - 1, t->side_input, last);
}

/* A run is closed by whoever meets the next head, or the end of the line. */
INLINE partial sweep(const task *t, tile x, partial run, long from, long to) {
    HOT_LOOP
    for (long i = from; i < to; i++) {
        if (is_head(t, i)) {
            if (i > 0) close_run(t, run, i - 1);
            run = (partial){seed(t), run.heads + 1};
        }
        run.value = combine(t, run.value, get(t, x, i));
    }
    if (from < to && to == t->frame.grid.length) {
        close_run(t, run, to - 1);
        if (t->line == 0) *(global long *)(t->scratch + t->params.run_count) = run.heads;
    }
    return run;
}

#include "blocks/sweep_passes.cl"
