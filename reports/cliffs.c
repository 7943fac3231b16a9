/* Finds the sizes at which an implementation suddenly slows down. */
#include "reports/speed.h"

#include "reports/stats.h"

#include <string.h>

/* Sizes this close should run alike, so a change either way is a cliff. */
static const double NEIGHBOUR_RATIO = 1.1, NEIGHBOUR_FACTOR = 1.25;
/* Between sizes further apart only a fall counts, and only beyond the roof's own fall. */
static const double DISTANT_FACTOR = 2;
/* Small, since a file holds hundreds of pairs. Five repetitions can reach it. */
static const double CLIFF_P_VALUE = 0.004;

/* Where the size sets an extent, the work need not be in proportion to it. */
static double growth(const report_timing *from, const report_timing *to) {
    double most = (double)to->n / (double)from->n;
    if (!strchr(from->workload, '@')) return most;
    if (from->bytes > 0) most = MAX(most, to->bytes / from->bytes);
    return from->flops > 0 ? MAX(most, to->flops / from->flops) : most;
}

static void add_if_cliff(GArray *cliffs, const report_timing *fast, const report_timing *slow,
                         double least_factor) {
    double sizes = growth(fast, slow);
    report_cliff cliff = {fast, slow, slow->seconds / fast->seconds / sizes};
    if (cliff.factor > least_factor &&
        report_p_slower(slow->samples, fast->samples, sizes * least_factor) <= CLIFF_P_VALUE)
        g_array_append_val(cliffs, cliff);
}

void report_find_cliffs(const report_workload *workload, GArray *cliffs) {
    for (guint i = 1; i < workload->timings->len; i++) {
        const report_timing *small = workload->timings->pdata[i - 1];
        const report_timing *large = workload->timings->pdata[i];
        if (small->label != large->label || small->is_roof || small->error || large->error ||
            report_timing_is_doubtful(small) || report_timing_is_doubtful(large))
            continue;
        if ((double)large->n <= NEIGHBOUR_RATIO * (double)small->n) {
            add_if_cliff(cliffs, small, large, NEIGHBOUR_FACTOR);
            add_if_cliff(cliffs, large, small, NEIGHBOUR_FACTOR);
        } else if (small->roof > 0 && large->roof > 0) {
            add_if_cliff(cliffs, small, large, DISTANT_FACTOR * MAX(1, small->roof / large->roof));
        }
    }
}
