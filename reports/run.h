/* A run of `seam check`, in memory: one results file, or the shards of one plan.
   Names of implementations, operations and types are interned, so compare the pointers. */
#ifndef SEAM_REPORTS_RUN_H
#define SEAM_REPORTS_RUN_H

#include "harness/core/conclusion.h"

#include <seam/op.h>

/* What became of one case. Reports hold millions, so the strings are shared. */
typedef struct {
    const char *id;
    const char *types;    /* "i32+f32" */
    const char *params;   /* "combine=sum,axis=1" */
    const char *extents;  /* "M=3,N=129", or "" if none has a name */
    const char *message;  /* or "" */
    const char *expected; /* the reason, on a known failure; else NULL */
    uint64_t shape[SEAM_MAX_DEFINED_RANK];
    uint8_t rank;
    uint8_t status; /* a case_status */
    uint8_t flaky;
} report_outcome;

/* `failed` leaves out the expected failures. `flaky` counts among both. */
typedef struct {
    uint64_t passed, failed, expected, flaky, unsupported, skipped;
} report_totals;

/* One implementation and one operation. */
typedef struct {
    const char *impl, *op;
    GArray *outcomes; /* of report_outcome */
    report_totals totals;
    coverage coverage;
} report_cell;

typedef struct {
    const report_cell *cell;
    uint64_t count;
    GStrv where; /* the conditions for failing, such as "type=f32|f64" */
    char *pattern, *id, *message, *replay, *vector;
    char *expected;  /* NULL unless these are known failures */
    double elements; /* of the smallest case, which `id` names */
    bool flaky;
    bool diagnosed; /* false for failures that no cause record covers */
} report_cause;

/* One results file. */
typedef struct {
    char *path;
    json_t *header;
    json_t *end;    /* NULL if the run did not finish */
    json_t *builds; /* for each implementation, as in harness/core/build.h */
    uint64_t shard;
    GStringChunk *strings; /* of its outcomes */
} report_part;

typedef struct {
    GPtrArray *parts;  /* of report_part */
    GPtrArray *impls;  /* labels, in order of appearance */
    GPtrArray *cells;  /* of report_cell, in order of appearance */
    GPtrArray *causes; /* of report_cause: the unexpected first, then the commonest */
    uint64_t shards;
    char *rival_build; /* why a shard of the same plan was not joined, or NULL */
    report_totals totals;
} report_run;

report_run *report_run_new(void);
void report_run_free(report_run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(report_run, report_run_free)

/* Reads one results file. */
report_run *report_run_read(const char *path, GError **error);

/* Joins the runs that are different shards of one plan, in place. */
void report_runs_merge(GPtrArray *runs);

/* NULL if the run has no case of that pair. */
report_cell *report_run_find(const report_run *run, const char *impl, const char *op);
report_cell *report_run_cell_for(report_run *run, const char *impl, const char *op);
void report_run_add_impl(report_run *run, const char *impl);
void report_run_add(report_run *run, report_cell *cell, const report_outcome *outcome);

/* The parts' own seconds, summed. */
double report_run_seconds(const report_run *run);

/* A member of the first header, such as "plan" or "absent". */
const json_t *report_run_header(const report_run *run, const char *name);

/* The header's entry for an implementation, or NULL. */
const json_t *report_run_impl(const report_run *run, const char *impl);

/* Makes the operations that the run defined known, as data, so that its ids can be read. */
void report_run_register_definitions(const report_run *run);

/* The suite and the machine, in words. */
char *report_run_title(const report_run *run);

/* The command that runs one case again. */
char *report_run_replay(const report_run *run, const char *impl, const char *id);

void report_totals_add(report_totals *total, const report_totals *more);
uint64_t report_totals_ran(const report_totals *totals);

/* "3 failed, 1,200 passed, 40 unsupported". */
char *report_totals_words(const report_totals *totals);

bool report_outcome_failed(const report_outcome *outcome);
double report_outcome_elements(const report_outcome *outcome);

#endif
