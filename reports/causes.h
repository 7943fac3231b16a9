/* The causes of a run's failures. */
#ifndef SEAM_REPORTS_CAUSES_H
#define SEAM_REPORTS_CAUSES_H

#include "reports/run.h"

void report_cause_free(report_cause *cause);

/* Adds what a cause record says. */
void report_causes_add(report_run *run, const json_t *record);

/* Once a file is read: adds causes for the failures that no record covers, and sorts them all. */
void report_causes_complete(report_run *run);

/* Moves the causes of another shard into `run`, which has its cells. Like causes become one. */
void report_causes_absorb(report_run *run, report_run *other);

#endif
