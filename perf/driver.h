/* Google Benchmark, as C sees it. It does the statistics and writes the file. Its state is global,
 * so there is one file in a process. */
#ifndef SEAM_PERF_DRIVER_H
#define SEAM_PERF_DRIVER_H

#ifdef __cplusplus
extern "C" {
#endif

/* What holds for every repetition of a benchmark, per call. */
typedef struct driver_figures {
    double upload_seconds, download_seconds;
    double items, bytes, input_bytes, scratch_bytes;
    double flops;      /* the declared work, or 0 */
    const char *label; /* what was run; may be NULL */
} driver_figures;

typedef struct driver_entry {
    const char *name;
    driver_figures figures;
    const double *seconds, *calls; /* of each repetition: one call's time, and how many it timed */
    double redone;                 /* the repetitions that were made besides */
    double noisy;                  /* 1 or 0 */
} driver_entry;

void driver_start(int repetitions);

void driver_add(const driver_entry *entry);

/* Adds a benchmark that has an error in place of a time. */
void driver_add_failure(const char *name, const char *message);

/* Texts must be valid UTF-8 without control characters, here and above. */
void driver_add_context(const char *name, const char *value);

/* The file's text, to be freed with free(). */
char *driver_finish(void);

#ifdef __cplusplus
}
#endif

#endif
