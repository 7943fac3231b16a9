/* gradient: both derivatives from one read of the input. A GPU stages a tile and its halo in local
 * memory; a CPU runs along each row with no test in the loop, and finds the rows above and below
 * in its cache. The output is the derivative down the columns, the side output along the rows. */
#include "params/gradient.h"
typedef gradient_params params;
#include "blocks/number.cl"

/* At an edge the element stands in for its missing neighbour, and the difference is not halved. */
INLINE number slope(number before, number after, bool has_before, bool has_after) {
    if (!has_before && !has_after) return 0;
    return (after - before) * (has_before && has_after ? (real)0.5f : (real)1);
}

INLINE number neighbour(const task *t, int down, long column) {
    return number_at(t->input, down * t->params.row_stride + column * t->input.step);
}

INLINE void store_edge_slope(const task *t, long column) {
    const bool left = column > 0, right = column + 1 < t->frame.grid.length;
    const number before = neighbour(t, 0, column - left), after = neighbour(t, 0, column + right);
    store_number(t->side_output, column, slope(before, after, left, right));
}

kernel void gradient_lines(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    if (!t.active) return;
    const long row = t.line % t.params.rows, last = t.frame.grid.length - 1;
    const bool above = row > 0, below = row + 1 < t.params.rows;
    HOT_LOOP
    for (long x = t.begin; x < t.end; x++) {
        const number up = neighbour(&t, -above, x), down = neighbour(&t, below, x);
        store_number(t.output, x, slope(up, down, above, below));
    }
    HOT_LOOP
    for (long x = max(t.begin, 1L), stop = min(t.end, last); x < stop; x++) {
        const number left = neighbour(&t, 0, x - 1), right = neighbour(&t, 0, x + 1);
        store_number(t.side_output, x, slope(left, right, true, true));
    }
    if (t.begin == 0) store_edge_slope(&t, 0);
    if (t.end > last) store_edge_slope(&t, last);
}

#if PACK > 1
#include "blocks/reals.cl"
#include "blocks/turn.cl"

/* For an image that is stored by columns. The first and last row of an image stand in for their own
 * missing neighbours, which a pack that holds one must gather line by line. */
INLINE reals neighbours(const task *t, int down, long column, const int *has, bool all_have) {
    stream shifted = t->input;
    shifted.start += down * t->params.row_stride * (long)sizeof(real);
    if (all_have) return load_reals(shifted, column, t->packed);
    real components[PACK];
    HOT_LOOP
    for (int line = 0; line < PACK; line++) {
        const stream from = has[line] ? shifted : t->input;
        components[line] =
            real_at(from, min(line, t->packed - 1) * from.pitch + column * from.step);
    }
    return LOAD_COMPONENTS(components);
}

INLINE void store_slopes(reals before, reals after, reals scale, word *to) {
    STORE_COMPONENTS(AS_WORDS(scale == 0 ? scale : (after - before) * scale), to);
}

INLINE real scale_for(bool has_before, bool has_after) {
    return has_before && has_after ? 0.5f : has_before || has_after;
}

kernel void gradient_packs(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    int packed, above[PACK], below[PACK];
    const long first = first_line(t.frame.grid, t.line, &packed);
    real scales[PACK];
    bool inside = true;
    for (int line = 0; line < PACK; line++) {
        const long row = (first + min(line, packed - 1)) % t.params.rows;
        above[line] = row > 0;
        below[line] = row + 1 < t.params.rows;
        scales[line] = scale_for(above[line], below[line]);
        inside &= above[line] && below[line];
    }

    word downs[TURN_LENGTH * PACK], alongs[TURN_LENGTH * PACK];
    for (long start = t.begin; start < own_end(&t); start += TURN_LENGTH) {
        const int count = min(t.end - start, (long)TURN_LENGTH);
        HOT_LOOP
        for (int i = 0; i < count; i++) {
            const long x = start + i;
            const bool left = x > 0, right = x + 1 < t.frame.grid.length;
            store_slopes(neighbours(&t, -1, x, above, inside), neighbours(&t, 1, x, below, inside),
                         LOAD_COMPONENTS(scales), downs + i * PACK);
            store_slopes(load_reals(t.input, x - left, packed),
                         load_reals(t.input, x + right, packed), scale_for(left, right),
                         alongs + i * PACK);
        }
        store_turned(&t, t.output, start, count, downs);
        store_turned(&t, t.side_output, start, count, alongs);
    }
}
#endif

kernel void gradient_tiles(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    const int width = t.frame.grid.span, height = t.frame.grid.lanes, pitch = width + 2;
    local number *cell = (local number *)t.shared + (t.lane + 1) * pitch + t.slot + 1;
    const long row = t.line % t.params.rows;
    const bool above = row > 0, below = row + 1 < t.params.rows;
    long start = t.begin;
    do {
        const long x = start + t.slot;
        const bool inside = t.active && x < t.end;
        const bool left = x > 0, right = x + 1 < t.frame.grid.length;
        if (inside) {
            *cell = neighbour(&t, 0, x);
            if (above && t.lane == 0) cell[-pitch] = neighbour(&t, -1, x);
            if (below && t.lane == height - 1) cell[pitch] = neighbour(&t, 1, x);
            if (left && t.slot == 0) cell[-1] = neighbour(&t, 0, x - 1);
            if (right && t.slot == width - 1) cell[1] = neighbour(&t, 0, x + 1);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (inside) {
            store_number(t.output, x,
                         slope(cell[-above * pitch], cell[below * pitch], above, below));
            store_number(t.side_output, x, slope(cell[-left], cell[right], left, right));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        start += width;
    } while (start < t.end);
}
