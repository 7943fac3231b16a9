/* The results file as a session uses it: journal.c writes it, and resume.c reads an earlier one. */
#ifndef SEAM_CONFORMANCE_JOURNAL_H
#define SEAM_CONFORMANCE_JOURNAL_H

#include "conformance/session/session.h"

/* With `resumes` the file that is there, or else a new one. */
bool journal_open(session *of, GError **error);

bool journal_add_case(session *of, const lane *by, const job *done, const verdict *outcome,
                      const rule *expected, GError **error);

/* Of everything that decides which cases run and how they are judged, except the shard. */
char *journal_fingerprint(const session *of);

/* Tells one build of a plug-in from the next. */
json_t *journal_build_digest(const impl *of);

/* A run that died before its header was whole has nothing to resume. */
bool journal_lacks_header(int descriptor);

/* Counts the cases that are there, and drops what follows the last of them. */
bool journal_resume(session *of, GError **error);

/* Whether the run that was resumed had finished this case. */
bool journal_has(const lane *of, const char *id);

/* Whether it is a results file with cases and no end record. */
bool journal_is_unfinished(const char *path);

/* Renames the file, and leaves its new name in `set_aside`. */
bool journal_set_aside(session *of, GError **error);

#endif
