/* What `seam check` prints and writes besides the results file. */
#ifndef SEAM_CLI_CHECK_OUTPUT_H
#define SEAM_CLI_CHECK_OUTPUT_H

#include "conformance/diagnose/cause.h"

/* While the run goes on. */
void summary_draw_progress(const session *run);
void summary_print_first_failure(const impl_run *by, const queued_case *failed,
                                 const verdict *outcome);

/* The same on standard error, for when standard output is meant for a program. */
void summary_comment_on_first_failure(const impl_run *by, const queued_case *failed,
                                      const verdict *outcome);

/* Once it is concluded. */
void summary_print(const session *run);
void tap_print(const session *run);
void tap_bail_out(const char *reason);

/* An expectations file under which this run would have passed. The session must keep its passes. */
bool first_expectations_write(const session *run, const char *path, GError **error);

/* "combine=count, type=f32|f64". A term that is too long keeps only its first alternative. */
char *cause_conditions(const cause *blamed, size_t longest_term);

#endif
