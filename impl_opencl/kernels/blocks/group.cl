/* Scan and reduce across the work-items of each lane, in slot order, through local memory.
 * Needs the type `partial` with identity() and an associative join().
 *
 * Raking takes three barriers and linear work, whatever the size of the work-group. Every
 * work-item must make the call, and pass another barrier before the next one. In a program where
 * each work-item is known to be ALONE on its line, there is nothing to do. */
#include "task.cl"

INLINE local partial *spine(const task *t, int position) {
    return (local partial *)t->shared + position + position / RAKE;
}

/* Counted in bytes: Rusticl cannot index a pointer to a struct that is cast to its first member. */
INLINE local uchar *after_spine(const task *t) {
    return t->shared + (ALONE ? 0 : SPINE_SLOTS(get_local_size(0)) * sizeof(partial));
}

/* An inclusive scan of the spine from `first` up to `stop`. */
INLINE void rake(const task *t, int first, int stop, int step) {
    partial running = *spine(t, first);
#pragma unroll 1
    for (int position = first + step; position < stop; position += step) {
        running = join(t, running, *spine(t, position));
        *spine(t, position) = running;
    }
}

/* The join of every `own` in the lane. */
INLINE partial group_reduce(const task *t, partial own) {
    if (ALONE) return own;
    const int id = get_local_id(0), span = t->frame.grid.span, lanes = t->frame.grid.lanes;
    const int row = min(span, (int)RAKE);
    *spine(t, t->lane * span + t->slot) = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id * row < lanes * span) rake(t, id * row, (id + 1) * row, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < lanes) rake(t, id * span + row - 1, (id + 1) * span, row);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *spine(t, t->lane * span + span - 1);
}

/* The join of `own` over the slots before this one. */
INLINE partial group_scan(const task *t, partial own, partial *total) {
    *total = group_reduce(t, own);
    const int lane_start = t->lane * t->frame.grid.span, in_row = t->slot % RAKE;
    partial before = identity(t);
    if (t->slot >= RAKE) before = *spine(t, lane_start + t->slot - in_row - 1);
    if (in_row > 0) before = join(t, before, *spine(t, lane_start + t->slot - 1));
    return before;
}

/* The line's partial results in scratch, and one more place for their join. */
INLINE global partial *totals(const task *t) {
    return (global partial *)(t->scratch + t->frame.totals) + t->line * (t->frame.total_count + 1);
}

/* Gives each slot a contiguous share of the range, so that joining by slot keeps the order. */
INLINE void take_slice(const task *t, long *from, long *to) {
    const long share = (*to - *from + t->frame.grid.span - 1) / t->frame.grid.span;
    *from += t->slot * share;
    *to = min(*to, *from + share);
}

/* The join of this work-item's slice of the totals, whose bounds it also gives. */
INLINE partial fold_totals(const task *t, long *from, long *to) {
    *from = 0;
    *to = t->active ? t->frame.total_count : 0;
    take_slice(t, from, to);
    partial own = identity(t);
#pragma unroll 1
    for (long i = *from; i < *to; i++) own = join(t, own, totals(t)[i]);
    return own;
}
