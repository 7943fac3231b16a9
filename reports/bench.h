/* A benchmark file: Google Benchmark's JSON, as `seam bench` writes it. */
#ifndef SEAM_REPORTS_BENCH_H
#define SEAM_REPORTS_BENCH_H

#include "harness/core/text.h"

/* One workload on one implementation at one size. Strings are interned: compare the pointers. */
typedef struct {
    const char *workload, *label;
    uint64_t n;
    const char *error;  /* "wrong: ...", "crash: ..." or "timeout: ..."; then there is no time */
    const char *memory; /* labels that run in the same memory share a roof */
    bool is_platform;   /* memcpy or a driver's copy: a yardstick, not a contestant */
    bool is_roof;       /* that, or any copy that was timed only to find the roof */
    bool is_noisy, is_in_noisy_run;
    GArray *samples;            /* seconds of each repetition, sorted */
    double seconds;             /* their median */
    double bytes, items, flops; /* of one call */
    double upload, download;    /* seconds of transfer, which `seconds` leaves out */
    double roof;                /* bytes per second of the fastest copy, or 0 if none was timed */
} report_timing;

typedef struct {
    char *path;
    json_t *context;
    GPtrArray *timings;  /* of report_timing, in the file's order */
    GHashTable *index;   /* the same, as a set keyed by workload, label and size */
    GPtrArray *left_out; /* of report_timing, whose `error` says "unsupported: " or "skipped: " */
    guint noisy, asked;  /* timings, but for the roof's */
    bool is_noisy;
} report_bench;

report_bench *report_bench_read(const char *path, GError **error);
void report_bench_free(report_bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(report_bench, report_bench_free)

/* The timing of the same workload, label and size as `like`, or NULL. */
report_timing *report_bench_find(const report_bench *bench, const report_timing *like);

/* A sentence that says why the file is not a whole run, or NULL if it is one. */
char *report_bench_gap(const report_bench *bench);

/* Reads WORKLOAD/LABEL/N into a timing. */
bool report_timing_parse_name(const char *name, report_timing *named);

/* Completes a bench whose timings are summarised: what is noisy, a roof, or left out. */
void report_bench_read_trust(report_bench *bench);

/* A sentence on its noisy benchmarks, or NULL if it has none. */
char *report_bench_noise(const report_bench *bench);

/* Such a time ranks nothing, and shows no cliff. */
static inline bool report_timing_is_doubtful(const report_timing *timing) {
    return timing->is_noisy || timing->is_in_noisy_run;
}

static inline bool report_timing_is_declined(const report_timing *left_out) {
    return g_str_has_prefix(left_out->error, "unsupported");
}

/* The labels that the context describes. */
GPtrArray *report_bench_labels(const report_bench *bench);

/* A member of the context that describes one label, such as "driver", or "". */
const char *report_bench_about(const report_bench *bench, const char *what, const char *label);

/* Bytes per second, at the median. */
double report_timing_rate(const report_timing *timing);

/* The distance between the quartiles, as a share of the median. */
double report_timing_spread(const report_timing *timing);

#endif
