/* reduce_by_key: a scan by key that stores only where a run ends. The count of heads so far rides
 * along in the same scan and says where to store, so each result is written once, with no atomics
 * and no pass to mend runs that cross a chunk. */
#include "blocks/keyed.cl"

#include "blocks/tile.cl"

enum { STORES_TILE = false };

INLINE void close_run(const task *t, partial run, long last) {
    if (t->line == 0) move_element(t->side_output, run.heads - 1, t->side_input, last);
    store_result(t, run.heads - 1, run.value);
}

#if ALONG > 1
enum { BLOCK = 64 };

INLINE long lowest_bit(ulong bits) { return popcount(~bits & (bits - 1)); }

/* Scans a block with no branch, then visits its heads: one mispredicted branch for the block, where
 * a test per element has one for every run. */
INLINE partial sweep_block(const task *t, partial run, long first, long stop, int size) {
    component before[BLOCK + 1];
    before[0] = run.value.s0;
    ulong heads = 0;
    UNROLLED
    for (int i = 0; i < size; i += ALONG) {
        const uint byte = heads_at(t, first + i);
        const acc values = load_input(t, first + i, stop);
        vstore8(scan_step(t, values, byte, &run.value), 0, before + 1 + i);
        heads |= (ulong)byte << i;
    }
    if (first == 0) {
        heads &= heads - 1; /* the line's first head closes no run */
        run.heads = 1;
    }
    /* Keys and values in turn would keep evicting each other, if their addresses are alike. */
    long place = run.heads - 1;
    for (ulong rest = heads; rest != 0 && t->line == 0; rest &= rest - 1) {
        move_element(t->side_output, place++, t->side_input, first + lowest_bit(rest) - 1);
    }
    for (; heads != 0; heads &= heads - 1)
        store_result(t, run.heads++ - 1, before[lowest_bit(heads)]);
    return run;
}
#endif

/* A run is closed by whoever meets the next head, or the end of the line. */
INLINE partial sweep(const task *t, tile x, partial run, long from, long to) {
    const bool ends_line = from < to && to == t->frame.grid.length;
#if ALONG > 1
    for (; from + BLOCK <= to; from += BLOCK) run = sweep_block(t, run, from, from + BLOCK, BLOCK);
    for (; from < to; from += ALONG) run = sweep_block(t, run, from, to, ALONG);
#else
    HOT_LOOP
    for (long i = from; i < to; i++) {
        if (heads_at(t, i)) {
            if (i > 0) close_run(t, run, i - 1);
            run = pair(seed(t), run.heads + 1);
        }
        run.value = combine(t, run.value, get(t, x, i));
    }
#endif
    if (ends_line) {
        close_run(t, run, to - 1);
        if (t->line == 0) *(global long *)(t->scratch + t->params.run_count) = run.heads;
    }
    return run;
}

#include "blocks/sweep_passes.cl"
