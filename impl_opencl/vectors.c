#include "vectors.h"

enum {
    REGISTER_BYTES = 32,
    CACHE_LINE = 64,
    TURNED_CHUNK = 16,      /* rows that stay in the cache at any stride */
    TURNED_PACK_CHUNK = 256 /* enough of each line for the hardware to see a stream */
};

static i64 common_band(const task *t, grid_request request) {
    return least(band_of(t->input, request.lines), band_of(t->output, request.lines));
}

static bool packs(const task *t, grid_request request) {
    return t->vectorized && request.across && common_band(t, request) >= MIN_VECTOR_WIDTH;
}

void plan_vectors(task *t, grid_request request, i64 word_bytes, i64 max_along) {
    const i64 band = common_band(t, request);
    word_bytes = greatest(word_bytes, 2);
    if (packs(t, request)) {
        t->pack = (int)least(CACHE_LINE / word_bytes, MAX_VECTOR_WIDTH);
        request.lines = request.lines / band * divide_up(band, t->pack);
    } else if (t->vectorized && request.length >= MIN_VECTOR_WIDTH) {
        t->along = (int)least(greatest(REGISTER_BYTES / word_bytes, MIN_VECTOR_WIDTH), max_along);
    }
    /* C widens a scalar anyway. */
    t->word_bytes = (int)(width_of(t) > 1 ? word_bytes : greatest(word_bytes, 4));
    t->grid = make_grid(&t->tuning, request);
    t->grid.band = band;
    t->grid.full_packs = band % t->pack == 0;
}

void plan_turning(task *t, grid_request request) {
    const format element = t->input.view.format;
    const bool in_packs = element.parts == 1 && packs(t, request);
    t->tuning.items = t->tuning.min_chunk = in_packs ? TURNED_PACK_CHUNK : TURNED_CHUNK;
    t->tuning.groups_per_unit = INT32_MAX;
    if (in_packs) {
        plan_vectors(t, request, element.size, 1);
    } else {
        t->grid = make_grid(&t->tuning, request);
    }
}
