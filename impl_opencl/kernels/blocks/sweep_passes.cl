/* The last pass of a scan, which takes up each chunk with the join of all before it. Needs:
 *   lift()    an element, already loaded, as a partial result
 *   sweep()   writes the results for part of a tile, and returns the join through its end
 *   STORES_TILE   whether sweep() leaves its results in the tile */
#include "scan_totals.cl"
#include "tile.cl"

INLINE partial carry_in(const task *t) {
    if (t->frame.grid.chunks == 1) return seeded(t);
    return join(t, seeded(t), totals(t)[t->chunk]);
}

#if !ALONE
/* Several work-items to a line. */
kernel void sweep_tiles(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    partial carry = carry_in(&t);
    long start = t.begin;
    do {
        const tile x = tile_at(&t, start, true);
        load_tile(&t, x);
        barrier(CLK_LOCAL_MEM_FENCE);

        const long from = start + t.slot * t.frame.grid.items;
        const long to = min(from + t.frame.grid.items, x.stop);
        partial own = identity(&t), total;
#pragma unroll 1
        for (long i = from; i < to; i++) own = join(&t, own, lift(&t, i, get(&t, x, i)));
        const partial before = group_scan(&t, own, &total);
        sweep(&t, x, join(&t, carry, before), from, to);
        carry = join(&t, carry, total);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (STORES_TILE) store_tile(&t, x);
        start += tile_length(&t);
    } while (start < t.end);
}
#endif

/* One work-item to a line. */
kernel void sweep_lines(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    partial carry = carry_in(&t);
    long start = t.begin;
    do {
        const tile x = tile_at(&t, start, false);
        carry = sweep(&t, x, carry, start, x.stop);
        keep_in_step();
        start += tile_length(&t);
    } while (start < t.end);
}
