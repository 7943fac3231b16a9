/* The JSON from which the scripts in page/ build the HTML report. */
#ifndef SEAM_REPORTS_PAGE_DATA_H
#define SEAM_REPORTS_PAGE_DATA_H

#include "reports/run.h"
#include "reports/speed.h"

/* What is left to spend on causes, so that any input gives a small page quickly. */
typedef struct {
    int64_t text_bytes, picture_bytes, cases_to_visit;
} report_budget;

json_t *report_page_run(const report_run *run, report_budget budget);
json_t *report_page_machine(const report_speed *speed, const GPtrArray *runs);

/* A string of any bytes, made printable and cut to a length that a page can show. */
json_t *report_page_text(const char *text);

/* Adds a [name, value] pair to a list of facts, unless the list has it already. */
void report_page_fact(json_t *facts, const char *name, const char *value);

/* The same for an implementation, whose value is what is known of these three. */
void report_page_impl_fact(json_t *facts, const char *label, const char *version,
                           const char *device, const char *driver);

#endif
