/* What `seam check` prints and writes besides the results file. */
#ifndef SEAM_CLI_CHECK_OUTPUT_H
#define SEAM_CLI_CHECK_OUTPUT_H

#include "conformance/diagnose/cause.h"

/* Draws how far the run is, at most ten times a second. */
void summary_draw_progress(const session *run);

void summary_print(const session *run, int exit_status);

void tap_print(const session *run, int exit_status);
void tap_bail_out(const char *reason);

/* An expectations file under which this run would have passed. */
bool first_expectations_write(const session *run, const char *path, GError **error);

/* "combine=count, type=f32|f64". A term that is too long keeps only its first alternative. */
char *cause_conditions(const cause *blamed, size_t longest_term);

#endif
