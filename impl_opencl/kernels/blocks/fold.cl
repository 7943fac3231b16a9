/* Folds a range of a line. Needs what group.cl does, element() and commutes(), and for vectors
 * along a line join_components().
 *
 * If order is free the slots take turns, which coalesces a GPU's loads, and each keeps WAYS
 * independent results, so that one need not wait for the last. */
#include "group.cl"

/* An operation may define this as a cheaper join, for an element that comes after all before. */
#ifndef APPEND
#define APPEND join
#endif

#if ALONG == 1
#define join_components(t, x) (x)
#endif

INLINE partial fold_in(const task *t, partial so_far, long i, long stop) {
    const partial next = element(t, i, stop);
    return APPEND(t, so_far, commutes(t) ? next : join_components(t, next));
}

/* The join of the elements from `from` up to `to`, `step` apart. If order is free, each component
 * of a vector along the line holds a result of its own. */
INLINE partial fold_range(const task *t, long from, long to, long step) {
    partial own = identity(t);
#if WAYS > 1
    const long round = WAYS * step, reach = round - step + ALONG;
    if (commutes(t) && from + reach <= to) {
        partial ways[WAYS];
#pragma unroll
        for (int w = 0; w < WAYS; w++) ways[w] = own;
        /* A CPU reads faster from several places at once, so there each way has its own stretch. */
        const long apart = ALONG > 1 ? (to - from) / (WAYS * ALONG) * ALONG : step;
        const long stop = ALONG > 1 ? from + apart : to - reach + 1;
        for (; from<stop; from += ALONG> 1 ? ALONG : round) {
#pragma unroll
            for (int w = 0; w < WAYS; w++) {
                const long i = from + w * apart;
                ways[w] = APPEND(t, ways[w], element(t, i, i + ALONG));
            }
        }
        if (ALONG > 1) from += (WAYS - 1) * apart;
        own = ways[0];
#pragma unroll
        for (int w = 1; w < WAYS; w++) own = join(t, own, ways[w]);
    }
#endif
    HOT_LOOP
    for (; from + ALONG <= to; from += step) own = fold_in(t, own, from, from + ALONG);
    if (ALONG > 1 && from < to) own = fold_in(t, own, from, to);
    return own;
}

INLINE partial fold_share(const task *t, long from, long to) {
    long step = ALONG;
    if (commutes(t)) {
        from += t->slot;
        step *= t->frame.grid.span;
    } else {
        take_slice(t, &from, &to);
    }
    return fold_range(t, from, to, step);
}

/* The join of the chunk from `first` on. */
INLINE partial fold_chunk(const task *t, long first) {
#if IN_STEP
    const long stint = t->frame.grid.span == 1 ? t->frame.grid.items : t->frame.grid.chunk;
    partial own = identity(t);
    long start = first;
    do {
        own = APPEND(t, own, fold_share(t, start, stop_of(t, start, stint)));
        keep_in_step();
        start += stint;
    } while (start < t->end);
#else
    const partial own = fold_share(t, first, own_end(t));
#endif
    return group_reduce(t, commutes(t) ? join_components(t, own) : own);
}
