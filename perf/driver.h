/* Google Benchmark, as C sees it. It orders the repetitions, does the statistics and writes the
 * file. Its state is global, so there is one run in a process. */
#ifndef SEAM_PERF_DRIVER_H
#define SEAM_PERF_DRIVER_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What one repetition found, per call. */
typedef struct driver_sample {
    double seconds;
    double upload_seconds, download_seconds;
    double items, bytes, input_bytes, scratch_bytes;
    double flops;      /* the declared work, or 0 */
    double calls;      /* how many were timed together */
    const char *label; /* what was run; may be NULL */
} driver_sample;

typedef struct driver_entry {
    const char *name;
    void (*repeat)(void *subject, driver_sample *sample);
    void *subject;
} driver_entry;

void driver_start(int repetitions);

/* Runs every repetition of these, shuffled together. Only those that are then kept get to the file,
 * since a late repetition can show that the earlier ones timed a wrong result. */
void driver_run(const driver_entry *entries, size_t count);
void driver_keep(size_t entry);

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
