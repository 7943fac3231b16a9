/* The results file, as docs/results.md describes it. */
#ifndef SEAM_CORE_RESULTS_H
#define SEAM_CORE_RESULTS_H

#include "harness/core/text.h"

#include <stdio.h>

#define RESULTS_FORMAT "seam-results"
#define RESULTS_VERSION 1

typedef enum case_status {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_UNSUPPORTED,
    STATUS_SKIPPED,
    STATUS_COUNT
} case_status;

/* Indexed by case_status, and ending in NULL. */
extern const char *const status_names[];

static inline bool status_is_failure(case_status status) {
    return status == STATUS_FAIL || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}

typedef enum record_kind { RECORD_CASE, RECORD_BUILD, RECORD_CAUSE, RECORD_END } record_kind;

/* Reads one record at a time, so that a file of any length takes little memory. */
typedef struct results_reader {
    json_t *header;
    json_t *record;     /* the latest one; take a reference to keep it */
    record_kind kind;   /* of `record` */
    case_status status; /* of `record`, if it is a case */
    bool skims; /* set it once open, if cases need no `record` or `status`: that is much faster */
    int64_t line_number;
    int64_t offset; /* just past `record`'s line */

    const char *path;
    FILE *file;
    char *line;
    size_t capacity;
} results_reader;

/* Reads the header. The reader must be cleared whether or not this succeeds. */
bool results_open(results_reader *reader, const char *path, GError **error);

/* Moves to the next record. False at the end, or with `error` set. */
bool results_next(results_reader *reader, GError **error);

void results_reader_clear(results_reader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(results_reader, results_reader_clear)

/* Appends one line with one system call, so that it survives the process. Takes the record. */
bool results_append(int descriptor, const char *path, json_t *record, GError **error);

#endif
