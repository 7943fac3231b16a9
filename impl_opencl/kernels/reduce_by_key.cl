/* reduce_by_key: a scan by key that stores only where a run ends. The count of heads so far rides
 * along in the same scan and says where to store, so each result is written once, with no atomics
 * and no pass to mend runs that cross a chunk. */
#include "blocks/keyed.cl"

#include "blocks/tile.cl"
#include "blocks/vector.cl"

enum { STORES_TILE = false };

INLINE void close_run(const task *t, partial run, long last) {
    store_output(t, run.heads - 1, run.value);
    if (t->line == 0) move_element(t->side_output, run.heads - 1, t->side_input, last);
}

#ifdef VECTOR
/* Sums 64 elements with no branch, then visits their heads: one mispredicted branch for the block,
 * where a test per element has one for every run. */
INLINE partial sweep_block(const task *t, partial run, long first) {
    acc before[65];
    before[0] = run.value;
    VECTOR carry = run.value;
    ulong heads = 0;
#pragma unroll
    for (int i = 0; i < 64; i += 8) {
        const uint byte = head_byte(t, first + i);
        vstore8(sum_eight(t, first + i, byte, &carry), 0, before + 1 + i);
        heads |= (ulong)byte << i;
    }
    for (; heads != 0; heads &= heads - 1, run.heads++) {
        const long i = popcount(~heads & (heads - 1));
        if (first + i > 0) close_run(t, pair(before[i], run.heads), first + i - 1);
    }
    return pair(carry.s0, run.heads);
}
#endif

/* A run is closed by whoever meets the next head, or the end of the line. */
INLINE partial sweep(const task *t, tile x, partial run, long from, long to) {
    const bool ends_line = from < to && to == t->frame.grid.length;
#ifdef VECTOR
    for (; from + 64 <= to; from += 64) run = sweep_block(t, run, from);
#endif
    HOT_LOOP
    for (long i = from; i < to; i++) {
        if (is_head(t, i)) {
            if (i > 0) close_run(t, run, i - 1);
            run = pair(seed(t), run.heads + 1);
        }
        run.value = combine(t, run.value, get(t, x, i));
    }
    if (ends_line) {
        close_run(t, run, to - 1);
        if (t->line == 0) *(global long *)(t->scratch + t->params.run_count) = run.heads;
    }
    return run;
}

#include "blocks/sweep_passes.cl"
