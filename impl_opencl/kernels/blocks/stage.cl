/* A work-item's share of a tile, held in local memory as `reals` while it makes several passes.
 * Slots take turns along the tile, and each touches only its own cells, so no barrier is needed. */
#include "group.cl"
#include "reals.cl"

typedef struct {
    local real *cells;
    int cell_step;
    int count;        /* of cells in use */
    long first, stop; /* positions in the line */
    long step;
} stage;

INLINE stage stage_at(const task *t, long start) {
    const int span = t->frame.grid.span, room = (t->frame.grid.items + ALONG - 1) / ALONG;
    const long first = start + t->slot, stop = stop_of(t, start, tile_length(t));
    const int step = span * ALONG, count = (max((int)(stop - first), 0) + step - 1) / step;
    /* A GPU's work-items need neighbouring banks, and a CPU's a stretch of its own. */
    const int own = get_local_id(0) * (span == 1 ? room : 1);
    return (stage){(local real *)after_spine(t) + own * WIDTH,
                   (span == 1 ? 1 : get_local_size(0)) * WIDTH,
                   count,
                   first,
                   stop,
                   step};
}

INLINE long position_of(stage x, int cell) { return x.first + cell * x.step; }
INLINE int filled_in(const task *t, stage x, int cell) {
    return filled(t, position_of(x, cell), x.stop);
}

INLINE reals get_cell(stage x, int cell) { return LOAD_COMPONENTS(x.cells + cell * x.cell_step); }
INLINE void set_cell(stage x, int cell, reals value) {
    STORE_COMPONENTS(value, x.cells + cell * x.cell_step);
}

/* `value`, with `padding` in the components of the cell that hold no element. */
INLINE reals padded(const task *t, stage x, int cell, reals value, real padding) {
    const int count = filled_in(t, x, cell);
    if (ALONG == 1 || count == ALONG) return value;
    return is_padding(count) ? (reals)padding : value;
}

INLINE reals load_cell(const task *t, stage x, int cell, real padding) {
    const reals loaded = load_reals(t->input, position_of(x, cell), filled_in(t, x, cell));
    const reals value = padded(t, x, cell, loaded, padding);
    set_cell(x, cell, value);
    return value;
}

INLINE reals add(const task *t, reals a, reals b) { return a + b; }
