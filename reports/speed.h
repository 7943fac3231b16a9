/* What the benchmark files of one machine say: who is fastest at what, and where speed drops. */
#ifndef SEAM_REPORTS_SPEED_H
#define SEAM_REPORTS_SPEED_H

#include "reports/bench.h"

typedef struct {
    const char *name;
    GPtrArray *timings; /* by label, then size */
    uint64_t n;         /* the size to quote: the largest of those that most labels were timed at */
    GPtrArray *ranking; /* the timings at that size, fastest first, then those with no time */
    GPtrArray *left_out; /* what was declined or skipped */
    bool is_roof;        /* the copy, unless it was asked for: it then has no ranking */
} report_workload;

/* Two sizes of one workload and label, between which speed changes more than noise explains. */
typedef struct {
    const report_timing *fast, *slow;
    double factor; /* of time per element */
} report_cliff;

typedef struct {
    GPtrArray *benches;   /* of report_bench */
    GPtrArray *labels;    /* of the contestants, in order of appearance */
    GPtrArray *workloads; /* of report_workload */
    GArray *cliffs;       /* of report_cliff, steepest first */
} report_speed;

/* Groups benchmark files by machine, and takes them over. Where two files of a machine time the
   same thing, the later file's name is added to its label. Returns an array of report_speed. */
GPtrArray *report_speeds_new(GPtrArray *benches);

/* The host and processor, in words. */
char *report_speed_title(const report_speed *speed);

const report_timing *report_workload_find(const report_workload *workload, const char *label,
                                          uint64_t n);

/* Why a label has no timing at the quoted size: "declined", "skipped" or "not timed". */
const char *report_workload_absence(const report_workload *workload, const char *label);

/* Appends the cliffs of one workload, in order of size. */
void report_find_cliffs(const report_workload *workload, GArray *cliffs);

#endif
