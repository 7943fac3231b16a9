/* A stretch of a line, either staged in local memory or left where it is.
 *
 * Slots take turns to load and store a staged tile, so global accesses coalesce; in between, each
 * works on consecutive elements. A work-item that has a line to itself needs no staging. */
#include "group.cl"
#include "scan_step.cl"

typedef struct {
    bool staged;
    local acc *values;
    long start, stop;
} tile;

INLINE tile tile_at(const task *t, long start, bool staged) {
    local acc *values = (local acc *)after_spine(t) + t->lane * TILE_PITCH(t->frame.grid);
    return (tile){staged, values, start, stop_of(t, start, tile_length(t))};
}

INLINE void load_tile(const task *t, tile x) {
#pragma unroll 1
    for (long i = x.start + t->slot; i < x.stop; i += t->frame.grid.span) {
        x.values[i - x.start] = load_input(t, i, x.stop);
    }
}

INLINE void store_tile(const task *t, tile x) {
#pragma unroll 1
    for (long i = x.start + t->slot; i < x.stop; i += t->frame.grid.span) {
        store_acc(t->output, i, 1, x.values[i - x.start]);
    }
}

INLINE acc get(const task *t, tile x, long i) {
    return x.staged ? x.values[i - x.start] : load_input(t, i, x.stop);
}

INLINE void put(const task *t, tile x, long i, acc value) {
    if (x.staged) {
        x.values[i - x.start] = value;
    } else {
        store_acc(t->output, i, filled(t, i, x.stop), value);
    }
}

INLINE acc scan_at(const task *t, tile x, long i, uint heads, acc carry) {
    const acc start = carry, through = scan_step(t, get(t, x, i), heads, &carry);
    put(t, x, i, t->params.exclusive ? results_before(t, through, heads, start) : through);
    return carry;
}

/* Puts the results of a scan for part of a tile, and returns the join through its end.
 * Needs heads_at(). Vectors that are known to be full need no test for padding. */
INLINE acc scan_range(const task *t, tile x, acc carry, long from, long to) {
    HOT_LOOP
    for (; from + ALONG <= to; from += ALONG) {
        x.stop = from + ALONG;
        carry = scan_at(t, x, from, heads_at(t, from), carry);
    }
    x.stop = to;
    return ALONG > 1 && from < to ? scan_at(t, x, from, heads_at(t, from), carry) : carry;
}
