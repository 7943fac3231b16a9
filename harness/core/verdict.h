/* The outcome of one case. */
#ifndef SEAM_CORE_VERDICT_H
#define SEAM_CORE_VERDICT_H

#include "harness/core/results.h"

/* The message of an unsupported case, if the plug-in has none. */
#define NO_REASON_GIVEN "declined"
#define NO_FUNCTION_REASON "the module has no function"

/* It starts as a pass. */
typedef struct verdict {
    case_status status;
    char *message;
    bool is_flaky;
    bool is_weak;          /* a pass that outputs full of zeros would have got too */
    bool spoils_worker;    /* the process is not fit for another case */
    bool blames_reference; /* the reference went wrong, which ends the run */
    bool blames_machine;   /* not even a small case can run here, which ends the run */
    bool is_understood;    /* a crash that names its cause, and need not be tried again alone */
    bool was_killed;       /* by a signal that comes from outside, as a rule */
} verdict;

/* Returns false, so that a step can `return verdict_set(...)`. */
bool verdict_set(verdict *outcome, case_status status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts text in front of the message, and returns false. */
bool verdict_prefix(verdict *outcome, const char *text);

void verdict_clear(verdict *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verdict, verdict_clear)

/* As a worker's reply. */
json_t *verdict_to_json(const verdict *outcome);
void verdict_from_json(verdict *outcome, const json_t *reply);

#endif
