/* The part of monoid.inc that scans. */

/* Where the runs that end in a vector let its lanes take in a value: see run_masks.h. */
typedef struct NAMED(stops) {
    MASK halves[4];
    MASK carry;
    MASK previous; /* the lane before */
    MASK keeps_carry;
    MASK keeps_last;
} NAMED(stops);

/* Whether no run ends from lane `first` until lane `end`. Every lane of `tails` has all the bits.
 */
SPECIALISED MASK NAMED(in_one_run)(MASK tails, MASK first, MASK end) {
    MASK bits = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) bits[lane] = (1 << end[lane]) - (1 << first[lane]);
    return (tails & bits) == 0;
}

/* In each group of 2 * `half` lanes, the upper half draws on the last lane of the lower half. */
SPECIALISED MASK NAMED(sources)(int half) {
    const MASK lane = NAMED(lane_numbers)();
    const MASK upper = (lane & (LANE)half) != 0;
    return (upper & ((lane & (LANE)-half) - 1)) | (~upper & lane);
}

/* `bits` has one for each lane that ends a run, and may have more above those. */
SPECIALISED NAMED(stops) NAMED(work_out_stops)(unsigned bits) {
    const MASK lane = NAMED(lane_numbers)();
    const MASK none = {0};
    const MASK tails = none + (LANE)bits;
    NAMED(stops)
    made = {.carry = NAMED(in_one_run)(tails, none, lane),
            .previous = NAMED(in_one_run)(tails, lane + (lane > 0), lane),
            .keeps_carry = NAMED(in_one_run)(tails, none, none + LANES),
            .keeps_last = NAMED(in_one_run)(tails, none + LANES - 1, none + LANES)};
#pragma GCC unroll 4
    for (int step = 0; 1 << step < LANES; step++) {
        const MASK sources = NAMED(sources)(1 << step);
        made.halves[step] = NAMED(in_one_run)(tails, sources, lane);
        if (!IDEMPOTENT) made.halves[step] &= sources != lane;
    }
    return made;
}

/* The stops of the vector that starts at `row`. A table of eight lanes serves four wide ones too.
 */
SPECIALISED NAMED(stops) NAMED(stops_at)(const uint8_t *tails, int64_t row) {
    const uint8_t *marks = tails + (row >> 3);
    if (LANES > 8) return NAMED(work_out_stops)(marks[0] | marks[1] << 8);
    const unsigned bits = marks[0] >> (LANES < 8 ? row & 7 : 0);
    if (VECTOR_BYTES != sizeof run_masks->carry) return NAMED(work_out_stops)(bits);
    const run_mask *masks = LANES == 8 ? &run_masks[bits] : &run_masks_of_pairs[bits & 15];
    const int first = LANES != 8;
    return (NAMED(stops)){{(MASK)load_raw(masks->halves[first]),
                           (MASK)load_raw(masks->halves[first + 1]),
                           (MASK)load_raw(masks->halves[2])},
                          (MASK)load_raw(masks->carry),
                          NAMED(work_out_stops)(bits).previous,
                          (MASK)load_raw(masks->keeps_carry),
                          (MASK)load_raw(masks->keeps_last)};
}

/* Sklansky's scan, onto `carry`. Only one blend and one combine lie between successive carries. */
SPECIALISED VECTOR NAMED(scan_vector)(VECTOR x, NAMED(stops) takes, VECTOR *carry, VECTOR start,
                                      bool exclusive) {
    const MASK lane = NAMED(lane_numbers)();
    const VECTOR identity = NAMED(splat)(IDENTITY);
#pragma GCC unroll 4
    for (int step = 0; 1 << step < LANES; step++) {
        const VECTOR earlier = NAMED(shuffle)(x, NAMED(sources)(1 << step));
        x = NAMED(combine)(WHERE(takes.halves[step], earlier, identity), x);
    }
    VECTOR result = NAMED(combine)(WHERE(takes.carry, *carry, start), x);
    if (exclusive) {
        const VECTOR before = NAMED(shuffle)(result, (lane - 1) & (LANES - 1));
        result = WHERE(lane == 0, *carry, WHERE(takes.previous, before, start));
    }
    const VECTOR open_run = WHERE(takes.keeps_last, NAMED(last_lane)(x), identity);
    *carry = NAMED(combine)(WHERE(takes.keeps_carry, *carry, start), open_run);
    return result;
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
    prefetcher ahead = spread_over(r.ahead, r.rows / STEP);
    int64_t i = 0;
    for (; i + STEP <= r.rows; i += STEP) {
        prefetch_step(&ahead);
#pragma GCC unroll 2
        for (int k = 0; k < STEP; k += LANES) {
            const NAMED(stops) takes =
                has_runs ? NAMED(stops_at)(r.tails + (i >> 3), k) : NAMED(work_out_stops)(0);
            const VECTOR x = NAMED(load)((const T *)r.from + i + k);
            const VECTOR result = NAMED(scan_vector)(x, takes, &carry, start, r.exclusive);
            store_raw((T *)r.to + i + k, (raw_vector)result, stream);
        }
    }
    *(T *)r.carry = carry[0];
    if (i < r.rows) NAMED(scan_scalar)(r, 0, i);
}

static void NAMED(scan_columns)(scan_request r) {
    prefetcher ahead = spread_over(r.ahead, r.columns / LANES);
    int64_t column = 0;
    for (; column + LANES <= r.columns; column += LANES) {
        prefetch_step(&ahead);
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
