/* The part of monoid.inc that works inside one vector. */

#define LANES ((int)(VECTOR_BYTES / sizeof(T)))
#define VECTOR NAMED(vector)
#define MASK NAMED(mask)
#define LANE NAMED(mask_lane)

typedef T VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__(((VECTOR){0} == (VECTOR){0})[0]) LANE;
typedef LANE MASK __attribute__((vector_size(VECTOR_BYTES)));

#define WHERE(condition, a, b) ((condition) ? (a) : (b))
#define GREATER(a, b) WHERE((a) > (b), a, b)
SPECIALISED T NAMED(combine_one)(T a, T b) { return COMBINE(a, b); }
#undef GREATER
#undef WHERE

#define WHERE(condition, a, b) ((VECTOR)(((condition) & (MASK)(a)) | (~(condition) & (MASK)(b))))
#define GREATER(a, b) ((VECTOR)greater_lanes((raw_vector)(a), (raw_vector)(b), sizeof(T)))
SPECIALISED VECTOR NAMED(combine)(VECTOR a, VECTOR b) { return COMBINE(a, b); }
#undef GREATER

SPECIALISED VECTOR NAMED(load)(const T *from) { return (VECTOR)load_raw(from); }
SPECIALISED VECTOR NAMED(splat)(T x) { return x - (VECTOR){0}; }

/* 0, 1, 2... Whatever is computed from this and constants is itself a constant. */
SPECIALISED MASK NAMED(lane_numbers)(void) {
    MASK numbers = {0};
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) numbers[lane] = lane;
    return numbers;
}

SPECIALISED VECTOR NAMED(shuffle)(VECTOR x, MASK sources) {
#ifdef __clang__
    VECTOR moved = x;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) moved[lane] = x[sources[lane]];
    return moved;
#else
    return __builtin_shuffle(x, sources);
#endif
}

SPECIALISED VECTOR NAMED(last_lane)(VECTOR x) { return NAMED(shuffle)(x, (MASK){0} + (LANES - 1)); }

/* Combines the lanes, in no particular order. */
SPECIALISED T NAMED(fold_lanes)(VECTOR x) {
#pragma GCC unroll 4
    for (int apart = LANES / 2; apart > 0; apart /= 2) {
        x = NAMED(combine)(x, NAMED(shuffle)(x, NAMED(lane_numbers)() ^ (LANE)apart));
    }
    return x[0];
}

/* Lane k of the result is fold_lanes(vectors[k]), for a third of the work of doing each alone. */
SPECIALISED VECTOR NAMED(fold_each)(const VECTOR vectors[LANES]) {
    raw_vector x[LANES];
#pragma GCC unroll 16
    for (int k = 0; k < LANES; k++) x[k] = (raw_vector)vectors[k];
#pragma GCC unroll 4
    for (int apart = 1; apart < LANES; apart *= 2) {
#pragma GCC unroll 8
        for (int k = 0; k < LANES; k += 2 * apart) {
            const VECTOR lower = (VECTOR)zip(x[k], x[k + apart], apart * sizeof(T), false);
            const VECTOR upper = (VECTOR)zip(x[k], x[k + apart], apart * sizeof(T), true);
            x[k] = (raw_vector)NAMED(combine)(lower, upper);
        }
    }
    return (VECTOR)x[0];
}
