/* The formats of `seam report`. Each turns the same findings into the text of one file. */
#ifndef SEAM_REPORTS_FORMATS_H
#define SEAM_REPORTS_FORMATS_H

#include "reports/speed.h"
#include "reports/verdict.h"

typedef struct {
    const GPtrArray *runs;   /* of report_run */
    const GPtrArray *speeds; /* of report_speed */
    report_summary summary;
    const char *baseline; /* an interned label, or NULL */
} report_findings;

GString *report_as_html(const report_findings *findings);
GString *report_as_markdown(const report_findings *findings);
GString *report_as_junit(const report_findings *findings);

#endif
