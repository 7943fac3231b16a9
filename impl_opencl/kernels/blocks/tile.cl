/* A stretch of a line, either staged in local memory or left where it is.
 *
 * Slots take turns to load and store a staged tile, so global accesses coalesce; in between, each
 * works on consecutive elements. A work-item that has a line to itself needs no staging. */
#include "accumulator.cl"
#include "group.cl"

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
        x.values[i - x.start] = load_input(t, i);
    }
}

INLINE void store_tile(const task *t, tile x) {
#pragma unroll 1
    for (long i = x.start + t->slot; i < x.stop; i += t->frame.grid.span) {
        store_output(t, i, x.values[i - x.start]);
    }
}

INLINE acc get(const task *t, tile x, long i) {
    return x.staged ? x.values[i - x.start] : load_input(t, i);
}

INLINE void put(const task *t, tile x, long i, acc value) {
    if (x.staged) {
        x.values[i - x.start] = value;
    } else {
        store_output(t, i, value);
    }
}

/* Puts element i of a scan, given the join of those before it, and returns the join through i. */
INLINE acc scan_element(const task *t, tile x, long i, acc before) {
    const acc through = combine(t, before, get(t, x, i));
    put(t, x, i, t->params.exclusive ? before : through);
    return through;
}
