/* What changed between two runs, or between two benchmark files. */
#ifndef SEAM_REPORTS_COMPARE_H
#define SEAM_REPORTS_COMPARE_H

#include "reports/bench.h"
#include "reports/run.h"

typedef struct {
    GString *text;     /* lines for the user, the last of which is the conclusion */
    GString *warnings; /* lines about what may make the comparison unfair */
    GString *tables;   /* the lines but for the last as Markdown, or empty if lists will do */
    bool regressed;
    bool is_unsettled; /* something looks slower, and the files cannot show whether it is */
} report_comparison;

report_comparison report_comparison_new(void);
void report_comparison_clear(report_comparison *comparison);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(report_comparison, report_comparison_clear)

void report_compare_runs(report_comparison *result, const report_run *old, const report_run *new);

/* `threshold` is the change in time that matters, as a share. Fails if nothing is in both files. */
bool report_compare_benches(report_comparison *result, const report_bench *old,
                            const report_bench *new, double threshold, GError **error);

/* Warns if a fact about the machines differs. `label` is "" unless it is one implementation's. */
void report_compare_fact(report_comparison *result, const char *label, const char *what,
                         const char *old, const char *new);

/* Warns of each operation whose file changed. Both are arrays, as in a results file's header. */
void report_compare_definitions(report_comparison *result, const json_t *old, const json_t *new);

GString *report_comparison_as_markdown(const report_comparison *result);

#endif
