/* arg_reduce's kernels for one width of key. Define SUFFIX and KEY. */

#define LANES ((int)(VECTOR_BYTES / sizeof(KEY)))
#define VECTOR NAMED(vector)

typedef KEY VECTOR __attribute__((vector_size(VECTOR_BYTES)));

/* A challenger's row is the sum of `first` and whichever of the two lists is given. */
SPECIALISED void NAMED(challenge_row)(KEY *leading, int64_t *held, const KEY *keys, int64_t first,
                                      const KEY *near, const int64_t *far, int64_t count) {
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const int64_t row = held[i];
        const int64_t offered = first + (near != NULL ? near[i] : 0) + (far != NULL ? far[i] : 0);
        const KEY key = keys[i] > leading[i] ? keys[i] : leading[i];
        held[i] = key != leading[i] ? offered : row;
        leading[i] = key;
    }
}

static void NAMED(challenge)(leaders *best, const void *keys, int64_t row, int64_t width) {
    NAMED(challenge_row)((KEY *)&best->keys, best->rows, keys, row, NULL, NULL, width);
}

static void NAMED(merge)(leaders *best, const leaders *later, int64_t width) {
    const KEY *keys = (const KEY *)&later->keys;
    NAMED(challenge_row)((KEY *)&best->keys, best->rows, keys, 0, NULL, later->rows, width);
}

/* The tile's own winners are found first, in registers and with rows as narrow as keys. */
static void NAMED(challenge_tile)(leaders *best, int64_t line, const void *tile, int64_t first,
                                  int64_t rows, int64_t width) {
    const KEY *x = tile;
    KEY keys[TILE_BYTES / sizeof(KEY)];
    KEY places[TILE_BYTES / sizeof(KEY)];
    int64_t column = 0;
    for (; column + LANES <= width; column += LANES) {
        raw_vector greatest = load_raw(x + column);
        VECTOR place = {0};
        VECTOR at = {0};
        for (int64_t row = 1; row < rows; row++) {
            const raw_vector next = load_raw(x + row * width + column);
            const VECTOR wins = (VECTOR)next > (VECTOR)greatest;
            at += 1;
            place = (wins & at) | (~wins & place);
            greatest = greater_lanes(next, greatest, sizeof(KEY));
        }
        store_raw(keys + column, greatest, false);
        store_raw(places + column, (raw_vector)place, false);
    }
    for (; column < width; column++) {
        KEY greatest = x[column];
        int64_t place = 0;
        for (int64_t row = 1; row < rows; row++) {
            const KEY next = x[row * width + column];
            place = next > greatest ? row : place;
            greatest = next > greatest ? next : greatest;
        }
        keys[column] = greatest;
        places[column] = (KEY)place;
    }
    KEY *leading = (KEY *)&best->keys + line;
    NAMED(challenge_row)(leading, best->rows + line, keys, first, places, NULL, width);
}

/* Two vectors at a time, so that a short line has no branch to mispredict. */
static void NAMED(find)(int64_t *rows, const void *keys, const void *tile, int64_t width,
                        int64_t length) {
    for (int64_t line = 0; line < width; line++) {
        const KEY *x = (const KEY *)tile + line * length;
        const KEY key = ((const KEY *)keys)[line];
        int64_t at = 0;
        for (; at < length; at += 2 * LANES) {
            const uint64_t matches =
                true_bytes((raw_vector)((VECTOR)load_raw(x + at) == key)) |
                true_bytes((raw_vector)((VECTOR)load_raw(x + at + LANES) == key)) << VECTOR_BYTES;
            if (matches == 0) continue;
            at += __builtin_ctzll(matches) / sizeof(KEY);
            break;
        }
        rows[line] = at;
    }
}

static const key_kernels NAMED(kernels) = {NAMED(challenge), NAMED(challenge_tile), NAMED(merge),
                                           NAMED(find)};

#undef VECTOR
#undef LANES
#undef KEY
#undef SUFFIX
