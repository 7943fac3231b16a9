#include "reports/picture.h"

#include <math.h>

/* A map has at most SIDE by SIDE spots, however many cases there are. */
enum { SIDE = 100, SMALLEST_WINDOW = 70, SPOTS_PER_OCTAVE = 3 };

typedef struct {
    json_int_t columns, rows, passed, failed;
} spot;

static uint64_t columns_of(const report_outcome *image) { return image->shape[image->rank - 1]; }
static uint64_t rows_of(const report_outcome *image) { return image->shape[image->rank - 2]; }

static uint64_t logarithmic_place(uint64_t extent) {
    return extent ? MIN(SIDE - 1, 1 + (uint64_t)(SPOTS_PER_OCTAVE * log2((double)extent))) : 0;
}

static void mark(spot *at, const report_outcome *image) {
    bool failed = report_outcome_failed(image);
    /* A spot stands where its first failure is, or else its first pass. */
    if (!at->failed && (failed || !at->passed)) {
        at->columns = (json_int_t)columns_of(image);
        at->rows = (json_int_t)rows_of(image);
    }
    *(failed ? &at->failed : &at->passed) += 1;
}

/* Shapes below `window` on linear axes, or all shapes on logarithmic ones if `window` is 0. */
static json_t *map(const GPtrArray *cases, uint64_t window) {
    g_autofree spot *spots = g_new0(spot, SIDE * SIDE);
    for (guint i = 0; i < cases->len; i++) {
        const report_outcome *image = cases->pdata[i];
        if (image->rank < 2) continue;
        uint64_t x = columns_of(image), y = rows_of(image);
        if (!window)
            mark(&spots[logarithmic_place(y) * SIDE + logarithmic_place(x)], image);
        else if (x < window && y < window)
            mark(&spots[y * SIDE + x], image);
    }
    json_t *list = json_array();
    for (const spot *at = spots; at < spots + SIDE * SIDE; at++)
        if (at->passed || at->failed)
            json_array_append_new(
                list, json_pack("[IIII]", at->columns, at->rows, at->passed, at->failed));
    return json_pack("{sb so}", "logarithmic", !window, "spots", list);
}

void report_picture_maps(json_t *picture, const GPtrArray *cases) {
    uint64_t nearest_failure = G_MAXUINT64;
    for (guint i = 0; i < cases->len; i++) {
        const report_outcome *image = cases->pdata[i];
        if (!report_outcome_failed(image)) continue;
        if (image->rank < 2) return;
        nearest_failure = MIN(nearest_failure, MAX(columns_of(image), rows_of(image)));
    }
    if (nearest_failure < SIDE)
        json_object_set_new(picture, "close_map",
                            map(cases, CLAMP(3 * nearest_failure + 1, SMALLEST_WINDOW, SIDE)));
    json_object_set_new(picture, "whole_map", map(cases, 0));
}
