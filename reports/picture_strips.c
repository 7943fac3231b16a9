#include "reports/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    CLOSE_BARS = 100,
    BARS_BEFORE_FAILURE = 32,
    BARS_PER_OCTAVE = 4,
    BITS_PER_STRETCH = 6,
    SAMPLED_CASES = 500,
    FEWEST_SWEPT_VALUES = 16, /* a parameter with this many values counts as a size */
};

typedef struct {
    json_int_t from, to, passed, failed;
} bar;

/* One way to put a size on a case. A negative size means that the case has none. */
typedef struct {
    const char *name;
    double (*size)(const report_outcome *outcome, const char *name);
} measure;

/* The whole number that `name` has in "a=1,b=2", or -1. */
static double number_in(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = list; length && (at = strstr(at, name)); at++) {
        if ((at != list && at[-1] != ',') || at[length] != '=') continue;
        char *end;
        const double value = (double)g_ascii_strtoll(at + length + 1, &end, 10);
        return end != at + length + 1 && (!*end || *end == ',') ? value : -1;
    }
    return -1;
}

static double parameter(const report_outcome *outcome, const char *name) {
    return number_in(outcome->params, name);
}

static double named_extent(const report_outcome *outcome, const char *name) {
    return number_in(outcome->extents, name);
}

static GStrv names_in(const char *list) {
    GStrv names = g_strsplit(list, ",", -1);
    for (GStrv name = names; *name; name++) (*name)[strcspn(*name, "=")] = '\0';
    return names;
}

static double elements(const report_outcome *outcome, G_GNUC_UNUSED const char *name) {
    return report_outcome_elements(outcome);
}

static double extent(const report_outcome *outcome, double axis) {
    return axis >= 0 && axis < outcome->rank ? (double)outcome->shape[(int)axis] : -1;
}

static double length(const report_outcome *outcome, G_GNUC_UNUSED const char *name) {
    return extent(outcome, parameter(outcome, "axis"));
}

static double columns(const report_outcome *outcome, G_GNUC_UNUSED const char *name) {
    return extent(outcome, outcome->rank - 1);
}

static double rows(const report_outcome *outcome, G_GNUC_UNUSED const char *name) {
    return extent(outcome, outcome->rank - 2);
}

static int by_size(const void *a, const void *b) {
    const bar *x = a, *y = b;
    return (x->from > y->from) - (x->from < y->from);
}

/* One bar for each size, in order. NULL if a case has no size by this measure. */
static GArray *bars_by(measure by, const GPtrArray *cases) {
    g_autoptr(GArray) bars = g_array_new(false, false, sizeof(bar));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        double size = by.size(cases->pdata[i], by.name);
        if (size < 0) return NULL;
        json_int_t n = (json_int_t)MIN(size, 0x1p62);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, GSIZE_TO_POINTER(n)));
        if (!place) {
            place = g_array_append_vals(bars, &(bar){n, n, 0, 0}, 1)->len;
            g_hash_table_insert(places, GSIZE_TO_POINTER(n), GUINT_TO_POINTER(place));
        }
        bar *same = &g_array_index(bars, bar, place - 1);
        *(report_outcome_failed(cases->pdata[i]) ? &same->failed : &same->passed) += 1;
    }
    g_array_sort(bars, by_size);
    return g_steal_pointer(&bars);
}

/* The bits that it takes to say which cases of a stretch of bars failed, and where it ends. */
static double stretch_bits(const bar *first, const bar *end) {
    double passed = 0, failed = 0;
    for (const bar *at = first; at < end; at++) {
        passed += (double)at->passed;
        failed += (double)at->failed;
    }
    double all = passed + failed;
    return BITS_PER_STRETCH + (passed > 0 && failed > 0
                                   ? passed * log2(all / passed) + failed * log2(all / failed)
                                   : 0);
}

/* Low for a clean picture: the shorter of two accounts of it. One gives each stretch that passes
   or has failures, which suits a period. The other gives only where failures start. */
static double disorder(const GArray *bars) {
    const bar *all = &g_array_index(bars, bar, 0), *end = all + bars->len, *start = all;
    double stretches = 0;
    for (const bar *at = all + 1; at <= end; at++) {
        if (at < end && !at->failed == !start->failed) continue;
        stretches += stretch_bits(start, at);
        start = at;
    }
    start = all;
    while (!start->failed) start++;
    return MIN(stretches, BITS_PER_STRETCH + stretch_bits(start, end));
}

/* The best measure so far. An earlier one is more natural, and keeps its place unless beaten.
 */
typedef struct {
    const char *name;
    GArray *bars;
} choice;

static void consider(choice *best, measure by, const GPtrArray *cases) {
    g_autoptr(GArray) bars = bars_by(by, cases);
    if (!bars || (best->bars && bars->len < 2)) return;
    if (best->bars && disorder(bars) >= 0.97 * disorder(best->bars)) return;
    if (best->bars) g_array_unref(best->bars);
    *best = (choice){g_intern_string(by.name), g_steal_pointer(&bars)};
}

static bool is_swept(const char *name, const GPtrArray *cases) {
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i += 1 + cases->len / SAMPLED_CASES)
        g_hash_table_add(values,
                         GSIZE_TO_POINTER((size_t)MAX(0, parameter(cases->pdata[i], name))));
    return g_hash_table_size(values) >= FEWEST_SWEPT_VALUES;
}

static choice best_measure(const GPtrArray *cases) {
    static const measure measures[] = {{"elements", elements},
                                       {"length along the axis", length},
                                       {"columns (the last extent)", columns},
                                       {"rows (the last extent but one)", rows}};
    choice best = {0};
    const report_outcome *first = cases->pdata[0];
    g_auto(GStrv) extents = names_in(first->extents);
    for (GStrv name = extents; *name; name++)
        consider(&best, (measure){*name, named_extent}, cases);
    for (size_t i = 0; i < (*extents ? 1 : G_N_ELEMENTS(measures)); i++)
        consider(&best, measures[i], cases);

    g_auto(GStrv) params = names_in(first->params);
    for (GStrv name = params; *name; name++) {
        if (is_swept(*name, cases)) consider(&best, (measure){*name, parameter}, cases);
    }
    return best;
}

static json_t *strip(const char *name, const bar *bars, guint count) {
    json_t *list = json_array();
    for (const bar *at = bars; at < bars + count; at++)
        json_array_append_new(list, json_pack("[IIII]", at->from, at->to, at->passed, at->failed));
    return json_pack("{ss so}", "measure", name, "bars", list);
}

static int bucket(json_int_t size) {
    return size ? (int)floor(BARS_PER_OCTAVE * log2((double)size)) : -1;
}

/* Joins bars on a logarithmic scale, but never across the first failure. */
static GArray *coarsen(const GArray *bars, guint first_failure) {
    GArray *coarse = g_array_new(false, false, sizeof(bar));
    for (guint i = 0; i < bars->len; i++) {
        const bar *next = &g_array_index(bars, bar, i);
        if (i == 0 || i == first_failure || bucket(next[-1].from) != bucket(next->from)) {
            g_array_append_vals(coarse, next, 1);
            continue;
        }
        bar *last = &g_array_index(coarse, bar, coarse->len - 1);
        *last =
            (bar){last->from, next->to, last->passed + next->passed, last->failed + next->failed};
    }
    return coarse;
}

void report_picture_strips(json_t *picture, const GPtrArray *cases) {
    choice best = best_measure(cases);
    g_autoptr(GArray) bars = best.bars;
    const bar *all = &g_array_index(bars, bar, 0);
    guint first_failure = 0;
    while (!all[first_failure].failed) first_failure++;

    guint count = MIN(bars->len, CLOSE_BARS);
    guint start = MIN(first_failure - MIN(first_failure, BARS_BEFORE_FAILURE), bars->len - count);
    json_object_set_new(picture, "close", strip(best.name, all + start, count));
    if (count == bars->len) return;
    g_autoptr(GArray) coarse = coarsen(bars, first_failure);
    json_object_set_new(picture, "whole",
                        strip(best.name, &g_array_index(coarse, bar, 0), coarse->len));
}
