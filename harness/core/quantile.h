/* Order statistics of repeated timings, which are held as a GArray of double. */
#ifndef SEAM_CORE_QUANTILE_H
#define SEAM_CORE_QUANTILE_H

#include <glib.h>

void samples_sort(GArray *samples);

/* The value below which `share` of the samples lie: 0.5 gives the median. There is at least one. */
double samples_quantile(const GArray *sorted, double share);

#endif
