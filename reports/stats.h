/* Statistics of repeated timings. All are by rank, since timings have long tails. */
#ifndef SEAM_REPORTS_STATS_H
#define SEAM_REPORTS_STATS_H

#include "harness/core/error.h"
#include "harness/core/quantile.h"

/* The one-sided p-value, by the Mann-Whitney U test, of "`slow` takes more than `factor` times as
   long as `fast`". Exact for small samples, where a tie counts against the claim. */
double report_p_slower(const GArray *slow, const GArray *fast, double factor);

/* The largest of the p-values that the Benjamini-Hochberg procedure accepts at this false
   discovery rate, or -1 if it accepts none. Sorts `p_values`. */
double report_discovery_limit(GArray *p_values, double rate);

#endif
