/* The results file as a session uses it: journal.c writes it, and resume.c reads an earlier one. */
#ifndef SEAM_CONFORMANCE_RUN_JOURNAL_H
#define SEAM_CONFORMANCE_RUN_JOURNAL_H

#include "conformance/run/session.h"

/* With `resumes` the file that is there, or else a new one. */
bool journal_open(session *run, GError **error);

bool journal_add_case(session *run, const impl_run *by, const queued_case *done,
                      const verdict *outcome, const rule *expected, GError **error);

/* Of everything that decides which cases run and how they are judged, except the shard. */
char *journal_fingerprint(const session *run);

/* Tells one build of a plug-in from the next. */
json_t *journal_build_digest(const impl *tested);

/* A run that died before its header was whole has nothing to resume. */
bool journal_lacks_header(int descriptor);

/* Counts the cases that are there, and drops what follows the last of them. */
bool journal_resume(session *run, GError **error);

/* Whether the run that was resumed had finished this case. */
bool journal_has(const impl_run *share, const char *id);

/* Whether it is a results file with cases and no end record. */
bool journal_is_unfinished(const char *path);

/* Renames the file, and leaves its new name in `set_aside`. */
bool journal_set_aside(session *run, GError **error);

#endif
