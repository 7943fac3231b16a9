/* The answer to "which should we use?", from the benchmarks of one machine. */
#ifndef SEAM_REPORTS_ADVICE_H
#define SEAM_REPORTS_ADVICE_H

#include "reports/speed.h"

/* Sentences, of which the first is the answer. There are none with fewer than two contestants.
   Whoever fails in `runs`, an array of report_run, is not recommended. */
GPtrArray *report_advice(const report_speed *speed, const GPtrArray *runs);

#endif
