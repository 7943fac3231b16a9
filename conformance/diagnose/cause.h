/* A cause: many failures told as one, with the smallest case that shows it. */
#ifndef SEAM_CONFORMANCE_DIAGNOSE_CAUSE_H
#define SEAM_CONFORMANCE_DIAGNOSE_CAUSE_H

#include "conformance/run/session.h"

typedef struct cause {
    test_case test;
    char *id;
    const char *folder; /* if it is a vector */
    char *message;
    case_status status;
    bool is_flaky;
    const rule *expected;

    int64_t count;
    unsigned statuses;             /* a bit for each among its failures */
    unsigned types;                /* a bit for each main type among its failures */
    int64_t least_size, most_size; /* in elements, among them */
    bool is_bounded;               /* larger sizes were seen to pass */
    GPtrArray *where;              /* terms that all of them meet */
    GString *pattern;              /* the boundary in words */
    char *replay;
    char *vector;
} cause;

/* It takes its message and status from `like`. */
cause *cause_new(const test_case *test, const failure *like);
void cause_free(cause *blamed);

typedef struct diagnosis_options {
    bool shrinks;
    const char *vector_folder; /* where to save each shrunk case */
    const char *command;       /* how to start seam, for the replay line */
} diagnosis_options;

/* Writes the replay line, and has the worker save the case as a vector. */
void cause_finish(cause *blamed, const session *run, worker *saver,
                  const diagnosis_options *options);

/* Whether two ids generate the same call, by the reference's structural equality. */
bool cases_are_one_call(const test_case *a, const test_case *b);

/* Fills each implementation's `causes` from its failures. */
void diagnose(session *run, const diagnosis_options *options);

#endif
