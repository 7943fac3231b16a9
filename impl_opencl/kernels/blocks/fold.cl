/* Folds a range of a line. Needs what group.cl does, and element() and commutes().
 *
 * If order is free the slots take turns, which coalesces a GPU's loads, and each keeps WAYS
 * independent results, which a CPU holds in vector registers. */
#include "group.cl"

/* An operation may define this as a cheap test that lets a tile be passed over. */
#ifndef MAY_CHANGE
#define MAY_CHANGE(t, so_far, from, to) true
#endif

INLINE partial fold_share(const task *t, long from, long to) {
    partial own = identity(t);
    long step = 1;
    if (commutes(t)) {
        from += t->slot;
        step = t->frame.grid.span;
#if WAYS > 1
        partial ways[WAYS];
#pragma unroll
        for (int w = 0; w < WAYS; w++) ways[w] = own;
        for (; from + (WAYS - 1) * step < to; from += WAYS * step) {
#pragma unroll
            for (int w = 0; w < WAYS; w++) ways[w] = join(t, ways[w], element(t, from + w * step));
        }
#pragma unroll
        for (int w = 0; w < WAYS; w++) own = join(t, own, ways[w]);
#endif
    } else {
        take_slice(t, &from, &to);
    }
    HOT_LOOP
    for (long i = from; i < to; i += step) own = join(t, own, element(t, i));
    return own;
}

/* The join of the chunk from `first` on. Work-items that have a line each go a tile at a time, in
 * step, or on a CPU one would run far down its column before the next used the same cache lines. */
INLINE partial fold_chunk(const task *t, long first) {
    const long stint = t->frame.grid.span == 1 ? t->frame.grid.items : t->frame.grid.chunk;
    partial own = identity(t);
    long start = first;
    do {
        const long stop = stop_of(t, start, stint);
        if (MAY_CHANGE(t, own, start, stop)) own = join(t, own, fold_share(t, start, stop));
        barrier(CLK_LOCAL_MEM_FENCE);
        start += stint;
    } while (start < t->end);
    return group_reduce(t, own);
}
