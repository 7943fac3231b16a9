/* A benchmark file: Google Benchmark's JSON, as `seam bench` writes it. */
#ifndef SEAM_REPORTS_BENCH_H
#define SEAM_REPORTS_BENCH_H

#include "harness/core/text.h"

/* One workload on one implementation at one size. Strings are interned: compare the pointers. */
typedef struct {
    const char *workload, *label;
    uint64_t n;
    const char *error;   /* "wrong: ...", "crash: ..." or "timeout: ..."; then there is no time */
    const char *memory;  /* labels that run in the same memory share a roof */
    bool is_platform;    /* memcpy or a driver's copy: a yardstick, not a contestant */
    GArray *samples;     /* seconds of each repetition, sorted */
    double seconds;      /* their median */
    double bytes, items; /* of one call */
    double upload, download; /* seconds of transfer, which `seconds` leaves out */
    double roof;             /* bytes per second of the fastest copy, or 0 if none was timed */
} report_timing;

typedef struct {
    char *path;
    json_t *context;
    GPtrArray *timings; /* of report_timing, in the file's order */
    GHashTable *index;  /* the same, as a set keyed by workload, label and size */
} report_bench;

report_bench *report_bench_read(const char *path, GError **error);
void report_bench_free(report_bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(report_bench, report_bench_free)

/* The timing of the same workload, label and size as `like`, or NULL. */
report_timing *report_bench_find(const report_bench *bench, const report_timing *like);

/* A sentence that says why the file is not a whole run, or NULL if it is one. */
char *report_bench_gap(const report_bench *bench);

/* The labels that the context describes. */
GPtrArray *report_bench_labels(const report_bench *bench);

/* A member of the context that describes one label, such as "driver", or "". */
const char *report_bench_about(const report_bench *bench, const char *what, const char *label);

/* Bytes per second, at the median. */
double report_timing_rate(const report_timing *timing);

/* The distance between the quartiles, as a share of the median. */
double report_timing_spread(const report_timing *timing);

#endif
