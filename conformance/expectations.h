/* Known failures and required support, from an --expect file. See docs/expectations.md. */
#ifndef SEAM_CONFORMANCE_EXPECTATIONS_H
#define SEAM_CONFORMANCE_EXPECTATIONS_H

#include "harness/cases/term.h"
#include "harness/core/results.h"

#define EXPECTATIONS_VERSION 1

typedef struct rule {
    bool requires_support; /* otherwise it expects a failure */
    GPtrArray *terms;
    char *text; /* its terms as written */
    char *reason;
    int line;
} rule;

/* An array of rules. */
GPtrArray *expectations_parse(const char *text, GError **error);

/* What one implementation's cases have shown about one rule. */
typedef struct evidence {
    bool ran, ran_nonempty, failed;
    bool was_declined, was_skipped;
    bool missed_nonempty; /* such a case was declined or skipped */
} evidence;

bool has_empty_dimension(const test_case *test);

/* Whether cases were offered, and none ran but perhaps empty ones. */
bool evidence_lacks_support(const evidence *seen);

/* Notes a finished case in `seen`, which has an entry per rule. Returns the first rule that expects
 * it, if it failed. */
const rule *expectations_note(const GPtrArray *rules, evidence *seen, subject finished,
                              case_status status);

#endif
