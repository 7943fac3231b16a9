#include "harness/core/quantile.h"

#include <math.h>

static int by_value(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void samples_sort(GArray *samples) { g_array_sort(samples, by_value); }

double samples_quantile(const GArray *sorted, double share) {
    const double position = share * (sorted->len - 1);
    const double below = g_array_index(sorted, double, (guint)floor(position));
    const double above = g_array_index(sorted, double, (guint)ceil(position));
    return below + (above - below) * (position - floor(position));
}
