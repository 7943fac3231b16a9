/* A plan follows what an implementation supports, so more support trades some cases for others.
   This tells a pass that was traded away from one whose support was lost. */
#ifndef SEAM_REPORTS_SUPPORT_H
#define SEAM_REPORTS_SUPPORT_H

#include "reports/run.h"

typedef struct {
    bool is_same_request;       /* both runs asked for the same suite, seed and selection */
    bool ran_out_of_time;       /* the new one */
    GHashTable *before, *after; /* for each kind of call, a bit for each status that it had */
} report_support;

/* Either cell may be NULL. */
report_support report_support_of(const report_run *old, const report_cell *before,
                                 const report_run *new, const report_cell *after);
void report_support_clear(report_support *support);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(report_support, report_support_clear)

/* Whether the new run may lack this pass. `has_others` says that it ran cases that the old did not.
 */
bool report_support_excuses(const report_support *support, const report_outcome *missing,
                            bool has_others);

#endif
