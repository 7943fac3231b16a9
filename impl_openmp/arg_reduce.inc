/* arg_reduce's kernels for one width of key. Define SUFFIX and KEY. */

/* Where a challenger is greater it takes over, at its row in `rows`, or else at `row`. */
SPECIALISED void NAMED(challenge_row)(leaders *best, const KEY *keys, const int64_t *rows,
                                      int64_t row, int64_t count) {
    KEY *leading = (KEY *)&best->keys;
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const int64_t held = best->rows[i];
        const int64_t offered = rows != NULL ? rows[i] : row;
        const KEY key = keys[i] > leading[i] ? keys[i] : leading[i];
        best->rows[i] = key != leading[i] ? offered : held;
        leading[i] = key;
    }
}

static void NAMED(merge)(leaders *best, const leaders *later, int64_t width) {
    NAMED(challenge_row)(best, (const KEY *)&later->keys, later->rows, 0, width);
}

static void NAMED(search)(leaders *best, const monoid *greatest, const void *tile, int64_t first,
                          int64_t rows, int64_t width) {
    const KEY *keys = tile;
    if (width >= WIDE_PANEL) {
        for (int64_t row = 0; row < rows; row++) {
            NAMED(challenge_row)(best, keys + row * width, NULL, first + row, width);
        }
        return;
    }
    KEY *leading = (KEY *)&best->keys;
    KEY before[WIDE_PANEL];
    memcpy(before, leading, sizeof before);
    greatest->fold(leading, keys, rows, width);
    for (int64_t line = 0; line < width; line++) {
        if (leading[line] == before[line]) continue;
        int64_t row = 0;
        while (keys[row * width + line] != leading[line]) row++;
        best->rows[line] = first + row;
    }
}

#undef KEY
#undef SUFFIX
