/* top_k's kernels for one width of key. Define SUFFIX and KEY. */

#define LANES ((int)(VECTOR_BYTES / sizeof(KEY)))
#define VECTOR NAMED(vector)

typedef KEY VECTOR __attribute__((vector_size(VECTOR_BYTES)));

/* Appends the keys above the bar, and the first `ties` that are on it. Their rows are in `rows`, or
 * else count from `first`. They may be the list's own, which then shrinks in place. */
SPECIALISED void NAMED(append)(candidates *best, const KEY *keys, const int64_t *rows,
                               int64_t first, int64_t count, int64_t ties) {
    const uint64_t first_bytes = UINT64_MAX / ((1U << sizeof(KEY)) - 1);
    const KEY bar = (KEY)best->bar;
    const records list = best->list;
    int64_t kept = best->count;
    for (int64_t at = 0; at < count; at += 2 * LANES) {
        uint64_t hopeful;
        if (rows == NULL) prefetch(best->ahead, at * sizeof(KEY));
        if (at + 2 * LANES <= count) {
            const VECTOR low = (VECTOR)load_raw(keys + at);
            const VECTOR high = (VECTOR)load_raw(keys + at + LANES);
            hopeful = true_bytes((raw_vector)(ties > 0 ? low >= bar : low > bar)) |
                      true_bytes((raw_vector)(ties > 0 ? high >= bar : high > bar)) << VECTOR_BYTES;
        } else {
            hopeful = (UINT64_C(1) << (count - at) * sizeof(KEY)) - 1;
        }
        for (hopeful &= first_bytes; hopeful != 0; hopeful &= hopeful - 1) {
            const int64_t i = at + (int64_t)(__builtin_ctzll(hopeful) / sizeof(KEY));
            const KEY key = keys[i];
            if (key < bar || (key == bar && ties-- <= 0)) continue;
            ((int64_t *)list.values)[kept] = rows != NULL ? rows[i] : first + i;
            ((KEY *)list.keys)[kept++] = key;
        }
    }
    best->count = kept;
}

/* A key that ties with the bar comes after k others that are as good. */
static void NAMED(admit)(candidates *best, const void *tile, int64_t first, int64_t rows) {
    if (best->has_bar) {
        NAMED(append)(best, tile, NULL, first, rows, 0);
        return;
    }
    KEY *keys = (KEY *)best->list.keys + best->count;
    int64_t *numbers = (int64_t *)best->list.values + best->count;
#pragma omp simd
    for (int64_t i = 0; i < rows; i++) {
        keys[i] = ((const KEY *)tile)[i];
        numbers[i] = first + i;
    }
    best->count += rows;
}

static int64_t NAMED(count_above)(const KEY *keys, int64_t count, KEY bar) {
    enum { STEP = INT16_MAX + 1 - CACHE_LINE }; /* so that a key can hold the count */
    int64_t total = 0;
    for (int64_t first = 0; first < count; first += STEP) {
        const int64_t end = least(count, first + STEP);
        KEY above = 0;
#pragma omp simd reduction(+ : above)
        for (int64_t i = first; i < end; i++) above += keys[i] > bar;
        total += above;
    }
    return total;
}

/* Looks for a bar that exactly k keys reach. Failing that, it finds the k-th key, which ties. */
static void NAMED(prune)(candidates *best, int64_t k) {
    const KEY *keys = (const KEY *)best->list.keys;
    const int64_t count = best->count;
    KEY low = keys[0];
    KEY high = keys[0];
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int64_t i = 0; i < count; i++) {
        low = keys[i] < low ? keys[i] : low;
        high = keys[i] > high ? keys[i] : high;
    }
    int64_t reach_low = count;
    int64_t above_high = 0;
    while (low < high && reach_low > k) {
        const KEY middle = (KEY)(low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2));
        const int64_t above = NAMED(count_above)(keys, count, middle);
        const bool enough = above >= k;
        low = enough ? (KEY)(middle + 1) : low;
        reach_low = enough ? above : reach_low;
        high = enough ? high : middle;
        above_high = enough ? above_high : above;
    }
    best->bar = low;
    best->has_bar = true;
    best->count = 0;
    NAMED(append)
    (best, keys, (const int64_t *)best->list.values, 0, count, reach_low == k ? k : k - above_high);
}

SPECIALISED VECTOR NAMED(where)(VECTOR condition, VECTOR a, VECTOR b) {
    return (condition & a) | (~condition & b);
}

/* From the last rank up, each takes the key above it if the new key beats that, or else the new key
 * if it beats its own. Any key beats a rank that is still empty. */
static void NAMED(insert)(standings *best, const void *tile, int64_t first, int64_t rows,
                          int64_t width) {
    const int64_t k = best->k;
    for (int64_t row = first; row < first + rows; row++) {
        const VECTOR number = (VECTOR){0} + (KEY)row;
        const int64_t last = least(row, k - 1);
        for (int64_t at = 0; at * LANES < width; at++) {
            const VECTOR x =
                (VECTOR)load_raw((const KEY *)tile + (row - first) * width + at * LANES);
            VECTOR key = row < k ? x : ((VECTOR *)best->keys[last])[at];
            VECTOR held = row < k ? number : ((VECTOR *)best->rows[last])[at];
            VECTOR beats = x > key;
            /* By now most rows change nothing, so the branch is predictable. */
            if (row >= 2 * LANES * k && !any_bit((raw_vector)beats)) continue;
            for (int64_t rank = last; rank >= 0; rank--) {
                const VECTOR key_above = rank > 0 ? ((VECTOR *)best->keys[rank - 1])[at] : x;
                const VECTOR held_above = rank > 0 ? ((VECTOR *)best->rows[rank - 1])[at] : number;
                const VECTOR beats_above = x > key_above;
                ((VECTOR *)best->keys[rank])[at] =
                    NAMED(where)(beats_above, key_above, NAMED(where)(beats, x, key));
                ((VECTOR *)best->rows[rank])[at] =
                    NAMED(where)(beats_above, held_above, NAMED(where)(beats, number, held));
                key = key_above;
                held = held_above;
                beats = beats_above;
            }
        }
    }
}

static void NAMED(list_rows)(int64_t (*rows)[TOP_K_LANE_RANKS], const standings *best,
                             int64_t width) {
    for (int64_t rank = 0; rank < best->k; rank++) {
        for (int64_t line = 0; line < width; line++)
            rows[line][rank] = ((const KEY *)best->rows[rank])[line];
    }
}

static const key_kernels NAMED(kernels) = {NAMED(admit), NAMED(prune), NAMED(insert),
                                           NAMED(list_rows)};

#undef VECTOR
#undef LANES
#undef KEY
#undef SUFFIX
