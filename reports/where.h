/* Picks out the cases that meet a cause's conditions. */
#ifndef SEAM_REPORTS_WHERE_H
#define SEAM_REPORTS_WHERE_H

#include "reports/run.h"

/* The outcomes of the cause's cell that ran and meet its `where`. Failures count only if they are
   expected, or unexpected, as the cause is. */
GPtrArray *report_cases_meeting(const report_cause *cause);

#endif
