/* What the kernels of a rescaling do with a block. Define SUFFIX, REAL and WORD (signed, as wide).
 */

#define LANES ((int)(VECTOR_BYTES / sizeof(REAL)))
#define VECTOR NAMED(vector)
#define MASK NAMED(mask)

typedef REAL VECTOR __attribute__((vector_size(VECTOR_BYTES)));
typedef WORD MASK __attribute__((vector_size(VECTOR_BYTES)));
typedef double NAMED(doubles) __attribute__((vector_size(LANES * 8), aligned(8)));

SPECIALISED VECTOR NAMED(splat)(REAL x) { return x - (VECTOR){0}; }

SPECIALISED VECTOR NAMED(where)(MASK condition, VECTOR a, VECTOR b) {
    return (VECTOR)((condition & (MASK)a) | (~condition & (MASK)b));
}

SPECIALISED VECTOR NAMED(add)(VECTOR a, VECTOR b) { return a + b; }

SPECIALISED VECTOR NAMED(load)(const block *b, const char *data, int64_t group, int64_t index) {
    return (VECTOR)load_raw(data + group * b->group_step + index * b->vector_step);
}

SPECIALISED void NAMED(keep)(const block *b, int64_t group, int64_t index, VECTOR x) {
    store_raw(b->work + group * b->group_step + index * b->vector_step, (raw_vector)x, false);
}

SPECIALISED void NAMED(emit)(const block *b, int64_t group, int64_t index, VECTOR x) {
    store_raw(b->to + group * b->group_step + index * b->vector_step, (raw_vector)x, b->stream);
}

/* Sets what follows the end of a line in its last vector. Such a line is read from `work`. */
SPECIALISED void NAMED(pad)(const block *b, int64_t group, VECTOR padding) {
    static const WORD ones_then_zeros[2 * LANES] = {[0 ... LANES - 1] = -1};
    if (!b->lengthwise || b->rows % LANES == 0) return;
    const MASK inside = (MASK)load_raw(ones_then_zeros + LANES - b->rows % LANES);
    const VECTOR last = NAMED(load)(b, b->work, group, b->vectors - 1);
    NAMED(keep)(b, group, b->vectors - 1, NAMED(where)(inside, last, padding));
}

/* Gives each lane the result for its whole line. */
SPECIALISED VECTOR NAMED(over_line)(const block *b, VECTOR x, VECTOR combine(VECTOR, VECTOR)) {
    if (!b->lengthwise) return x;
#pragma GCC unroll 3
    for (int apart = sizeof(REAL); apart < VECTOR_BYTES; apart *= 2) {
        const byte_vector opposite = byte_numbers() ^ (uint8_t)apart;
        x = combine(x, (VECTOR)pick_bytes((raw_vector)x, (raw_vector)x, opposite));
    }
    return x;
}

/* Combines a group's vectors in four chains, so that none waits for the one before. */
SPECIALISED VECTOR NAMED(fold_group)(const block *b, int64_t group, VECTOR identity,
                                     VECTOR combine(VECTOR, VECTOR)) {
    VECTOR chains[4] = {identity, identity, identity, identity};
    int64_t i = 0;
    NAMED(pad)(b, group, identity);
    for (; i + 4 <= b->vectors; i += 4) {
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++) {
            chains[k] = combine(NAMED(load)(b, b->from, group, i + k), chains[k]);
        }
    }
    for (; i < b->vectors; i++) chains[0] = combine(NAMED(load)(b, b->from, group, i), chains[0]);
    const VECTOR all = combine(combine(chains[0], chains[1]), combine(chains[2], chains[3]));
    return NAMED(over_line)(b, all, combine);
}

/* A group's part of a statistic. */
SPECIALISED VECTOR NAMED(get)(const block *b, const double *statistic, int64_t group) {
    if (b->lengthwise) return NAMED(splat)((REAL)statistic[group]);
    return __builtin_convertvector(((const NAMED(doubles) *)statistic)[group], VECTOR);
}

SPECIALISED void NAMED(put)(const block *b, double *statistic, int64_t group, VECTOR x) {
    if (b->lengthwise) {
        statistic[group] = x[0];
    } else {
        ((NAMED(doubles) *)statistic)[group] = __builtin_convertvector(x, NAMED(doubles));
    }
}
