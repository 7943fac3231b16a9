/* One monoid's kernels. Define COMBINE(a, b), IDENTITY and COMMUTES for the operator, then SUFFIX,
 * T and MEMBER (T's name in `element`) for each type. COMBINE may use WHERE(condition, a, b). */

#include "blocks/monoid_lanes.inc"

/* The line is read as several streams at once, each into its own vector. */
static T NAMED(fold_line)(T total, const T *x, int64_t count) {
    const int64_t stretch = COMMUTES ? stream_length(count, sizeof(T)) : 0;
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
    for (; i + LANES <= count; i += LANES) {
        const VECTOR next = NAMED(load)(x + i);
        all = NAMED(combine)(all, COMMUTES ? next
                                           : NAMED(last_lane)(NAMED(scan_lanes)(next, (MASK){0})));
    }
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

#define WINDOW ((int)(RUN_WINDOW_BYTES / sizeof(T)))

/* Folds a window lane by lane, masking off all but its first `count` elements. */
SPECIALISED VECTOR NAMED(fold_window)(const T *x, int64_t count) {
    static const NAMED(mask_lane) ones_then_zeros[2 * WINDOW] = {[0 ... WINDOW - 1] = -1};
    const NAMED(mask_lane) *masks = ones_then_zeros + WINDOW - count;
    VECTOR parts[4];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        const MASK inside = (MASK)load_raw(masks + k * LANES);
        parts[k] = WHERE(inside, NAMED(load)(x + k * LANES), NAMED(splat)(IDENTITY));
    }
    return NAMED(combine)(NAMED(combine)(parts[0], parts[1]), NAMED(combine)(parts[2], parts[3]));
}

/* Most runs fit in one window, and so take the same branches. */
static void NAMED(fold_runs)(const scan_request *request, const uint16_t *ends, int64_t runs) {
    const scan_request r = *request;
    const int64_t last_window = r.rows - WINDOW;
    VECTOR partial[MAX_LONG_RUNS + 1 + LANES];
    VECTOR padded_end[8];
#pragma GCC unroll 4
    for (int k = 0; k < 4; k++) {
        padded_end[k] = padded_end[4 + k] =
            NAMED(load)((const T *)r.from + last_window + k * LANES);
    }
    for (int64_t run = 0, row = 0; run <= runs; row = ends[run++]) {
        VECTOR all = NAMED(splat)(IDENTITY);
        for (;; row += WINDOW) {
            prefetch(r.ahead[0], row * sizeof(T));
            prefetch(r.ahead[1], row * sizeof(T));
            prefetch(r.ahead[1], row * sizeof(T) + CACHE_LINE);
            if (__builtin_expect(ends[run] - row <= WINDOW, 1)) break;
            all = NAMED(combine)(all, NAMED(fold_window)((const T *)r.from + row, WINDOW));
        }
        const T *x =
            row < last_window ? (const T *)r.from + row : (T *)padded_end + (row - last_window);
        partial[run] = NAMED(combine)(all, NAMED(fold_window)(x, ends[run] - row));
    }
    memset(partial + runs + 1, 0, LANES * sizeof *partial);
    const VECTOR start = NAMED(splat)(*(const T *)r.start);
    VECTOR onto = start;
    onto[0] = *(T *)r.carry;
    for (int64_t run = 0; run <= runs; run += LANES, onto = start) {
        const VECTOR totals = NAMED(combine)(onto, NAMED(fold_each)(partial + run));
        store_raw((T *)r.to + run, (raw_vector)totals, false);
    }
    *(T *)r.carry = ((T *)r.to)[runs];
}

/* Scans one column without vectors, from row `first` on. */
static void NAMED(scan_scalar)(scan_request r, int64_t column, int64_t first) {
    T carry = ((T *)r.carry)[column];
    for (int64_t row = first; row < r.rows; row++) {
        const int64_t at = row * r.columns + column;
        const T next = NAMED(combine_one)(carry, ((const T *)r.from)[at]);
        ((T *)r.to)[at] = r.exclusive ? carry : next;
        carry = r.tails != NULL && bit_at(r.tails, row) ? ((const T *)r.start)[column] : next;
    }
    ((T *)r.carry)[column] = carry;
}

SPECIALISED void NAMED(scan_line)(scan_request r, bool has_runs) {
    enum { STEP = CACHE_LINE / sizeof(T) };
    const bool stream = r.stream && is_vector_aligned(r.to);
    const VECTOR start = NAMED(splat)(*(const T *)r.start);
    VECTOR carry = NAMED(splat)(*(T *)r.carry);
    int64_t i = 0;
    for (; i + STEP <= r.rows; i += STEP) {
        prefetch(r.ahead[0], i * sizeof(T));
        if (has_runs) prefetch(r.ahead[1], i * sizeof(T));
#pragma GCC unroll 2
        for (int k = 0; k < STEP; k += LANES) {
            const MASK tails = (MASK){0} + (has_runs ? r.tails[(i >> 3) + k / 8] >> k % 8 : 0);
            const VECTOR x = NAMED(load)((const T *)r.from + i + k);
            const VECTOR result = NAMED(scan_vector)(x, tails, &carry, start, r.exclusive);
            store_raw((T *)r.to + i + k, (raw_vector)result, stream);
        }
    }
    *(T *)r.carry = carry[0];
    if (i < r.rows) NAMED(scan_scalar)(r, 0, i);
}

static void NAMED(scan_columns)(scan_request r) {
    int64_t column = 0;
    for (; column + LANES <= r.columns; column += LANES) {
        const VECTOR start = NAMED(load)((const T *)r.start + column);
        VECTOR carry = NAMED(load)((T *)r.carry + column);
        for (int64_t row = 0; row < r.rows; row++) {
            const int64_t at = row * r.columns + column;
            const VECTOR next = NAMED(combine)(carry, NAMED(load)((const T *)r.from + at));
            store_raw((T *)r.to + at, (raw_vector)(r.exclusive ? carry : next), false);
            carry = r.tails != NULL && bit_at(r.tails, row) ? start : next;
        }
        store_raw((T *)r.carry + column, (raw_vector)carry, false);
    }
    for (; column < r.columns; column++) NAMED(scan_scalar)(r, column, 0);
}

static void NAMED(scan)(const scan_request *request) {
    if (request->columns > 1) {
        NAMED(scan_columns)(*request);
    } else if (request->tails != NULL) {
        NAMED(scan_line)(*request, true);
    } else {
        NAMED(scan_line)(*request, false);
    }
}

static const monoid NAMED(monoid) = {{.MEMBER = IDENTITY},
                                     NAMED(fold),
                                     NAMED(fold_columns),
                                     NAMED(scan),
                                     COMMUTES ? NAMED(fold_runs) : NULL};

#undef WINDOW
#undef WHERE
#undef MASK
#undef VECTOR
#undef LANES
#undef MEMBER
#undef T
#undef SUFFIX
