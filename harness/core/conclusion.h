/* The verdict on a whole run. It is reached here and nowhere else: `seam check` brings the
 * evidence from its workers, and `seam report` and `seam compare` bring it from the files. */
#ifndef SEAM_CORE_CONCLUSION_H
#define SEAM_CORE_CONCLUSION_H

#include "harness/core/coverage.h"

/* Ends a gap that the coverage of a results file cannot show. */
#define UNMET_IN_BUDGET ": the time budget ended before any such case ran"

/* Each is also the exit status. */
typedef enum run_state { RUN_PASSED, RUN_FAILED, RUN_NOT_CHECKED } run_state;

/* The first two follow from the coverage, so they are worked out again when shards are joined. */
typedef enum warning_kind {
    WARNING_THIN,
    WARNING_COVERAGE,
    WARNING_PLUGIN,
    WARNING_RUN,
    WARNING_KINDS
} warning_kind;

extern const char *const warning_kind_names[];

/* The lists hold sentences, each once. */
typedef struct conclusion {
    GArray *coverage;
    GPtrArray *problems; /* what fails the run, apart from failing cases */
    GPtrArray *gaps;     /* why it cannot be called a pass, though nothing need have failed */
    GPtrArray *warnings[WARNING_KINDS];
    bool ran_out_of_time; /* a time budget left cases unrun */

    /* Set by conclusion_weigh. */
    tally tally;
    run_state state;
} conclusion;

conclusion conclusion_new(void);
void conclusion_clear(conclusion *reached);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(conclusion, conclusion_clear)

/* Adds to a list, unless it is there already. */
void sentence_add(GPtrArray *sentences, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds what follows from the coverage, and decides. `header` is that of a results file, and
 * `is_whole` says that every shard of its plan is here, and was not broken off. */
void conclusion_weigh(conclusion *reached, const json_t *header, bool is_whole);

static inline bool conclusion_is_thin(const conclusion *reached) {
    return reached->state == RUN_PASSED && reached->warnings[WARNING_THIN]->len > 0;
}

/* The members of an end record that state it. */
json_t *conclusion_to_json(const conclusion *reached);

#endif
