#include "perf/repetitions.h"

#include "harness/core/quantile.h"

static const double OUTLIER_FACTOR = 1.5, HARMLESS_FACTOR = 1.1;

/* From best to worst. An outlier was slow for no reason that the scheduler knows. */
typedef enum grade { STEADY, OUTLIER, DISTURBED, GRADES } grade;

typedef struct grading {
    double limit;    /* on a steady one's time */
    double harmless; /* a disturbed one that is as quick as this counts as undisturbed */
    int counts[GRADES];
} grading;

static grade grade_of(const repetition *one, const grading *all) {
    if (one->is_disturbed && one->seconds > all->harmless) return DISTURBED;
    return one->seconds > all->limit ? OUTLIER : STEADY;
}

/* Not the very quickest of many, which may have been lucky. */
static grading grade_all(const GArray *made) {
    g_autoptr(GArray) seconds = g_array_new(false, false, sizeof(double));
    grading all = {0};
    for (guint i = 0; i < made->len; i++) {
        const repetition *each = &g_array_index(made, repetition, i);
        const double near = HARMLESS_FACTOR * each->seconds;
        g_array_append_val(seconds, each->seconds);
        if (!each->is_disturbed && (all.harmless == 0 || near < all.harmless)) all.harmless = near;
    }
    samples_sort(seconds);
    if (made->len > 0) all.limit = OUTLIER_FACTOR * g_array_index(seconds, double, made->len / 8);
    for (guint i = 0; i < made->len; i++)
        all.counts[grade_of(&g_array_index(made, repetition, i), &all)]++;
    return all;
}

/* Then the slowness may be the plug-in's own, and leaving it out would flatter the plug-in. */
static bool is_mostly_slow(const grading *all) {
    return all->counts[OUTLIER] > all->counts[STEADY];
}

bool repetitions_need_more(const GArray *made, int wanted) {
    const grading all = grade_all(made);
    return all.counts[STEADY] < wanted || is_mostly_slow(&all);
}

bool repetitions_are_noisy(const GArray *made, int wanted) {
    const grading all = grade_all(made);
    return 3 * all.counts[STEADY] < 2 * wanted || is_mostly_slow(&all);
}

static int by_round(const void *left, const void *right) {
    const repetition *a = left, *b = right;
    return a->round - b->round;
}

static bool is_preferred(const repetition *one, const grading *all) {
    return is_mostly_slow(all) ? grade_of(one, all) != DISTURBED : grade_of(one, all) == STEADY;
}

/* The earliest of those preferred, since the quickest would be a biased choice; then the least
 * affected of the rest. */
static int by_preference(const void *left, const void *right, void *all) {
    const repetition *a = left, *b = right;
    if (is_preferred(a, all) != is_preferred(b, all)) return is_preferred(a, all) ? -1 : 1;
    if (is_preferred(a, all)) return by_round(a, b);
    return (a->seconds > b->seconds) - (a->seconds < b->seconds);
}

GArray *repetitions_choose(const GArray *made, int wanted) {
    grading all = grade_all(made);
    GArray *chosen = g_array_copy((GArray *)made);
    g_array_sort_with_data(chosen, by_preference, &all);
    g_array_set_size(chosen, MIN(chosen->len, (guint)wanted));
    g_array_sort(chosen, by_round);
    return chosen;
}
