/* Loads any mix of results files and benchmark files, told apart by what they hold. */
#ifndef SEAM_REPORTS_INPUTS_H
#define SEAM_REPORTS_INPUTS_H

#include "harness/core/error.h"

typedef struct {
    GPtrArray *runs;    /* of report_run, with the shards of each plan joined */
    GPtrArray *benches; /* of report_bench */
} report_inputs;

/* Reads each file once, however often it or a copy of it is named. `paths` ends in NULL. */
bool report_inputs_load(report_inputs *inputs, const char *const *paths, GError **error);

void report_inputs_clear(report_inputs *inputs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(report_inputs, report_inputs_clear)

/* Whether --out may write here: over nothing, or over an earlier report. */
bool report_check_replaceable(const char *path, GError **error);

#endif
