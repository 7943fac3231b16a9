/* The one judgement that every format of report states. */
#ifndef SEAM_REPORTS_VERDICT_H
#define SEAM_REPORTS_VERDICT_H

#include "reports/run.h"

/* From best to worst. REPORT_UNCHECKED is for benchmarks with no run of the suites. */
typedef enum { REPORT_PASSED, REPORT_UNCHECKED, REPORT_INCOMPLETE, REPORT_FAILED } report_state;

typedef struct {
    report_state state;
    char *headline;
    GPtrArray *notes; /* sentences that qualify the headline */
    report_totals totals;
    uint64_t timed, untimed; /* benchmarks */
} report_summary;

/* `speeds` holds report_speed. */
report_summary report_summarise(const GPtrArray *runs, const GPtrArray *speeds);
void report_summary_clear(report_summary *summary);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(report_summary, report_summary_clear)

/* The verdict on one run, as `seam check` would reach it on all of its cases. */
conclusion report_run_conclude(const report_run *run, bool needs_every_shard);

#endif
