/* The results file as a session uses it: journal_open.c decides what becomes of a file that is
 * there, resume.c reads it, and journal.c writes the records. */
#ifndef SEAM_CONFORMANCE_RUN_JOURNAL_H
#define SEAM_CONFORMANCE_RUN_JOURNAL_H

#include "conformance/run/session.h"

/* With `resumes` the file that is there, or else a new one. */
bool journal_open(session *run, GError **error);

/* Puts what has been written so far in place of the finished run that was spared, if any. */
bool journal_replace_spared(session *run, GError **error);

json_t *journal_header(const session *run);

bool journal_add_case(session *run, impl_run *by, const queued_case *done, const verdict *outcome,
                      const rule *expected, GError **error);

/* The lack of support that another shard might find, and that this one has shown to be untrue. */
json_t *journal_refuted_problems(const session *run);

/* Of everything that decides which cases run and how they are judged, except the shard. */
char *journal_fingerprint(const session *run);

/* Of the plug-in's own file. */
json_t *journal_build_digest(const impl *tested);

/* Whether the file is of this plan and this build. */
bool journal_can_resume(session *run, GError **error);

/* Counts the cases that are there, and drops what follows the last of them. */
bool journal_resume(session *run, GError **error);

/* Whether the run that was resumed had finished this case. */
bool journal_has(const impl_run *share, const char *id);

#endif
