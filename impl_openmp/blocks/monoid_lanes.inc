/* The part of monoid.inc that works inside one vector. */

#define LANES ((int)(VECTOR_BYTES / sizeof(T)))
#define VECTOR NAMED(vector)
#define MASK NAMED(mask)

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__(((VECTOR){0} == (VECTOR){0})[0]) NAMED(mask_lane);
typedef NAMED(mask_lane) MASK __attribute__((vector_size(VECTOR_BYTES)));

#define WHERE(condition, a, b) ((condition) ? (a) : (b))
SPECIALISED T NAMED(combine_one)(T a, T b) { return COMBINE(a, b); }
#undef WHERE

#define WHERE(condition, a, b) ((VECTOR)(((condition) & (MASK)(a)) | (~(condition) & (MASK)(b))))
SPECIALISED VECTOR NAMED(combine)(VECTOR a, VECTOR b) { return COMBINE(a, b); }

SPECIALISED VECTOR NAMED(load)(const T *from) { return (VECTOR)load_raw(from); }
SPECIALISED VECTOR NAMED(splat)(T x) { return x - (VECTOR){0}; }

/* 0, 1, 2... Whatever is computed from this and constants is itself a constant. */
SPECIALISED MASK NAMED(lane_numbers)(void) {
    MASK numbers = {0};
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
    return numbers;
}

SPECIALISED VECTOR NAMED(shuffle)(VECTOR x, MASK sources) {
#ifdef __clang__
    VECTOR moved = x;
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) moved[lane] = x[sources[lane]];
    return moved;
#else
    return __builtin_shuffle(x, sources);
#endif
}

SPECIALISED VECTOR NAMED(last_lane)(VECTOR x) { return NAMED(shuffle)(x, (MASK){0} + (LANES - 1)); }

/* Combines the lanes, in no particular order. */
SPECIALISED T NAMED(fold_lanes)(VECTOR x) {
#pragma GCC unroll 3
    for (int apart = LANES / 2; apart > 0; apart /= 2) {
        x = NAMED(combine)(x, NAMED(shuffle)(x, NAMED(lane_numbers)() ^ apart));
    }
    return x[0];
}

/* Lane k of the result is fold_lanes(vectors[k]), for half the work of doing them one by one. */
SPECIALISED VECTOR NAMED(fold_each)(const VECTOR vectors[LANES]) {
    const MASK lane = NAMED(lane_numbers)();
    VECTOR x[LANES];
#pragma GCC unroll 8
    for (int k = 0; k < LANES; k++) x[k] = vectors[k];
#pragma GCC unroll 3
    for (int apart = 1; apart < LANES; apart *= 2) {
        const MASK lower = (lane & apart) == 0;
#pragma GCC unroll 4
        for (int k = 0; k < LANES; k += 2 * apart) {
            const VECTOR crossing = NAMED(shuffle)(WHERE(lower, x[k + apart], x[k]), lane ^ apart);
            x[k] = NAMED(combine)(WHERE(lower, x[k], x[k + apart]), crossing);
        }
    }
    return x[0];
}

/* Sklansky's scan: in each group of 2, 4, then 8 lanes, the upper half takes in the last lane of
 * the lower half, unless a run ends between the two. Every lane of `tails` holds all the bits. */
SPECIALISED VECTOR NAMED(scan_lanes)(VECTOR x, MASK tails) {
    const MASK lane = NAMED(lane_numbers)();
    const MASK one = (MASK){0} + 1;
#pragma GCC unroll 3
    for (int half = 1; half < LANES; half *= 2) {
        const MASK upper = (lane & half) != 0;
        const MASK source = (upper & ((lane & -half) - 1)) | (~upper & lane);
        const MASK between = (one << lane) - (one << source);
        const MASK takes = (tails & between) == ~upper;
        x = NAMED(combine)(WHERE(takes, NAMED(shuffle)(x, source), NAMED(splat)(IDENTITY)), x);
    }
    return x;
}

/* Scans one vector onto `carry`. Only one blend and one combine lie between successive carries. */
SPECIALISED VECTOR NAMED(scan_vector)(VECTOR x, MASK tails, VECTOR *carry, VECTOR start,
                                      bool exclusive) {
    const MASK lane = NAMED(lane_numbers)();
    const MASK bit = ((MASK){0} + 1) << lane;
    const VECTOR local = NAMED(scan_lanes)(x, tails);
    VECTOR result = NAMED(combine)(WHERE((tails & (bit - 1)) == 0, *carry, start), local);
    if (exclusive) {
        const VECTOR before = NAMED(shuffle)(result, (lane - 1) & (LANES - 1));
        result = WHERE(lane == 0, *carry, WHERE((tails & bit >> 1) == 0, before, start));
    }
    const VECTOR open_run =
        WHERE((tails & 1 << (LANES - 1)) == 0, NAMED(last_lane)(local), NAMED(splat)(IDENTITY));
    *carry = NAMED(combine)(WHERE((tails & ((1 << LANES) - 1)) == 0, *carry, start), open_run);
    return result;
}
