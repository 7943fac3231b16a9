/* One monoid's kernels. Define COMBINE(a, b), IDENTITY, COMMUTES and IDEMPOTENT for the operator,
 * then SUFFIX, T and MEMBER (T's name in `element`) for each type. COMBINE may use GREATER(a, b)
 * and WHERE(condition, a, b). */

#include "blocks/monoid_lanes.inc"
#include "blocks/monoid_scan.inc"

/* For the one operator that does not commute, only the last vector that is not all 0 matters. */
static T NAMED(fold_in_order)(T total, const T *x, int64_t count) {
    const int64_t whole = count - count % LANES;
    int64_t last = 0;
    for (int64_t i = 0; i < whole; i += LANES) last = any_bit(load_raw(x + i)) ? i : last;
    for (int64_t i = last; i < least(last + LANES, whole); i++) {
        total = NAMED(combine_one)(total, x[i]);
    }
    for (int64_t i = whole; i < count; i++) total = NAMED(combine_one)(total, x[i]);
    return total;
}

/* The line is read as several streams at once, each into its own vector. */
static T NAMED(fold_line)(T total, const T *x, int64_t count) {
    if (!COMMUTES) return NAMED(fold_in_order)(total, x, count);
    const int64_t stretch = stream_length(count, sizeof(T));
    VECTOR streams[READ_STREAMS];
#pragma GCC unroll 8
    for (int k = 0; k < READ_STREAMS; k++) streams[k] = NAMED(splat)(IDENTITY);
    for (int64_t at = 0; at < stretch; at += 2 * LANES) {
#pragma GCC unroll 8
        for (int k = 0; k < READ_STREAMS; k++) {
            const T *next = x + k * stretch + at;
            const VECTOR pair = NAMED(combine)(NAMED(load)(next), NAMED(load)(next + LANES));
            streams[k] = NAMED(combine)(streams[k], pair);
        }
    }
    VECTOR all = streams[0];
#pragma GCC unroll 8
    for (int k = 1; k < READ_STREAMS; k++) all = NAMED(combine)(all, streams[k]);
    int64_t i = READ_STREAMS * stretch;
    for (; i + LANES <= count; i += LANES) all = NAMED(combine)(all, NAMED(load)(x + i));
    total = NAMED(combine_one)(total, NAMED(fold_lanes)(all));
    for (; i < count; i++) total = NAMED(combine_one)(total, x[i]);
    return total;
}

static void NAMED(fold_columns)(void *totals, const void *tile, int64_t rows, int64_t columns,
                                int64_t pitch) {
    T *total = totals;
    const T *x = tile;
    int64_t column = 0;
    for (; column + LANES <= columns; column += LANES) {
        VECTOR sum = NAMED(load)(total + column);
        for (int64_t row = 0; row < rows; row++) {
            sum = NAMED(combine)(sum, NAMED(load)(x + row * pitch + column));
        }
        store_raw(total + column, (raw_vector)sum, false);
    }
    for (; column < columns; column++) {
        T sum = total[column];
        for (int64_t row = 0; row < rows; row++) {
            sum = NAMED(combine_one)(sum, x[row * pitch + column]);
        }
        total[column] = sum;
    }
}

static void NAMED(fold)(void *total, const void *tile, int64_t rows, int64_t columns) {
    const T *x = tile;
    if (columns == 1) {
        *(T *)total = NAMED(fold_line)(*(T *)total, x, rows);
        return;
    }
    if (COMMUTES && columns < LANES && rows >= 4 * LANES) {
        /* Too narrow for a vector: take LANES rows as one, then fold those. */
        T partial[LANES * LANES];
        const int64_t wide = LANES * columns;
        memcpy(partial, x, wide * sizeof(T));
        NAMED(fold_columns)(partial, x + wide, rows / LANES - 1, wide, wide);
        NAMED(fold_columns)(total, partial, LANES, columns, columns);
        x += rows / LANES * wide;
        rows %= LANES;
    }
    NAMED(fold_columns)(total, x, rows, columns, columns);
}

/* A few lines at a time, each into its own vector. A line's last vector overlaps the one before. */
static void NAMED(fold_lines)(void *totals, const void *tile, int64_t lines, int64_t length,
                              int64_t pitch) {
    enum { GROUP = LANES < READ_STREAMS ? LANES : READ_STREAMS };
    T *total = totals;
    const T *x = tile;
    if (!COMMUTES || length < LANES) {
        for (int64_t line = 0; line < lines; line++) {
            total[line] = NAMED(fold_line)(total[line], x + line * pitch, length);
        }
        return;
    }
    const MASK fresh = NAMED(lane_numbers)() >= (LANE)(-length & (LANES - 1));
    for (int64_t line = 0; line < lines; line += LANES) {
        VECTOR partial[LANES] = {0};
#pragma GCC unroll 2
        for (int first = 0; first < LANES; first += GROUP) {
            if (first > 0 && line + first >= lines) break;
            const T *from[GROUP];
#pragma GCC unroll 8
            for (int k = 0; k < GROUP; k++) {
                from[k] = x + least(line + first + k, lines - 1) * pitch;
                const VECTOR last = NAMED(load)(from[k] + length - LANES);
                partial[first + k] = IDEMPOTENT ? last : WHERE(fresh, last, NAMED(splat)(IDENTITY));
            }
            for (int64_t at = 0; at < length - LANES; at += LANES) {
#pragma GCC unroll 8
                for (int k = 0; k < GROUP; k++) {
                    partial[first + k] =
                        NAMED(combine)(partial[first + k], NAMED(load)(from[k] + at));
                }
            }
        }
        const VECTOR all = NAMED(combine)(NAMED(load)(total + line), NAMED(fold_each)(partial));
        store_raw(total + line, (raw_vector)all, false);
    }
}

/* Folds a window lane by lane, masking off all but its first `count` elements. */
SPECIALISED VECTOR NAMED(fold_window)(const T *x, int64_t count) {
    static const LANE ones_then_zeros[2 * RUN_WINDOW] = {[0 ... RUN_WINDOW - 1] = -1};
    const LANE *masks = ones_then_zeros + RUN_WINDOW - count;
    VECTOR halves[2];
#pragma GCC unroll 8
    for (int k = 0; k < RUN_WINDOW / LANES; k++) {
        const MASK inside = (MASK)load_raw(masks + k * LANES);
        const VECTOR next = WHERE(inside, NAMED(load)(x + k * LANES), NAMED(splat)(IDENTITY));
        halves[k % 2] = k < 2 ? next : NAMED(combine)(halves[k % 2], next);
    }
    return NAMED(combine)(halves[0], halves[1]);
}

/* Most runs fit in one window, and so take the same branches. */
static void NAMED(fold_runs)(const scan_request *request, const uint16_t *ends, int64_t runs) {
    const scan_request r = *request;
    const int64_t last_window = r.rows - RUN_WINDOW;
    prefetcher ahead = spread_over(r.ahead, runs + 1);
    VECTOR partial[MAX_LONG_RUNS + 1 + LANES];
    T padded_end[2][RUN_WINDOW];
#pragma GCC unroll 8
    for (int k = 0; k < RUN_WINDOW; k += LANES) {
        store_raw(&padded_end[0][k], load_raw((const T *)r.from + last_window + k), false);
        store_raw(&padded_end[1][k], (raw_vector){0}, false);
    }
    for (int64_t run = 0, row = 0; run <= runs; row = ends[run++]) {
        VECTOR all = NAMED(splat)(IDENTITY);
        prefetch_step(&ahead);
        for (; __builtin_expect(ends[run] - row > RUN_WINDOW, 0); row += RUN_WINDOW) {
            all = NAMED(combine)(all, NAMED(fold_window)((const T *)r.from + row, RUN_WINDOW));
        }
        const T *x =
            row < last_window ? (const T *)r.from + row : (T *)padded_end + (row - last_window);
        partial[run] = NAMED(combine)(all, NAMED(fold_window)(x, ends[run] - row));
    }
#pragma GCC unroll 16
    for (int k = 1; k < LANES; k++) partial[runs + k] = (VECTOR){0};
    const VECTOR start = NAMED(splat)(*(const T *)r.start);
    VECTOR onto = start;
    onto[0] = *(T *)r.carry;
    for (int64_t run = 0; run <= runs; run += LANES, onto = start) {
        const VECTOR totals = NAMED(combine)(onto, NAMED(fold_each)(partial + run));
        store_raw((T *)r.to + run, (raw_vector)totals, false);
    }
    *(T *)r.carry = ((T *)r.to)[runs];
}

static const monoid NAMED(monoid) = {{.MEMBER = IDENTITY},
                                     COMMUTES,
                                     NAMED(fold),
                                     NAMED(fold_columns),
                                     NAMED(fold_lines),
                                     NAMED(scan),
                                     COMMUTES ? NAMED(fold_runs) : NULL};

#undef WHERE
#undef LANE
#undef MASK
#undef VECTOR
#undef LANES
#undef MEMBER
#undef T
#undef SUFFIX
