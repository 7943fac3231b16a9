/* How one time stands to another: the one rule behind every "faster", "slower" and "level". */
#ifndef SEAM_REPORTS_STANDING_H
#define SEAM_REPORTS_STANDING_H

#include "reports/bench.h"
#include "reports/text.h"

typedef enum {
    STANDING_LEVEL,
    STANDING_FASTER,
    STANDING_SLOWER,
    STANDING_UNSETTLED, /* the medians are apart, but the repetitions do not show it */
    STANDING_NOISY
} report_standing;

/* Both have a time. */
report_standing report_standing_of(const report_timing *subject, const report_timing *other);

/* "11 times slower", "level", "too noisy to say". */
report_phrase report_standing_words(const report_timing *subject, const report_timing *other);

/* A ratio of 1 or more: 1.08, 2.5, 11. */
report_phrase report_ratio(double ratio);

#endif
