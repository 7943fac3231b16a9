/* Conditions on a case, as --match and expectation files spell them. See docs/expectations.md. */
#ifndef SEAM_CASES_TERM_H
#define SEAM_CASES_TERM_H

#include "harness/cases/case.h"

/* A case, and what else is known of it. Any text may be NULL; then any status matches. */
typedef struct subject {
    const test_case *test;
    const char *id;
    const char *impl;
    const char *status;
    const char *variant;
} subject;

/* A list of terms that must all hold. */
GPtrArray *terms_new(void);

/* Adds each term of a text in which spaces or commas separate them. With `is_strict`, a name that
 * no operation has is an error; otherwise it is looked for in the launch variant. */
bool terms_add(GPtrArray *terms, const char *text, bool is_strict, GError **error);

bool terms_hold(const GPtrArray *terms, const subject *about);

/* False if an `impl` term rules out every case of the implementation with this label. */
bool terms_allow_impl(const GPtrArray *terms, const char *label);

#endif
