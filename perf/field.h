/* Who is timed in a run: the implementations, and the platform's own copies beside them. */
#ifndef SEAM_PERF_FIELD_H
#define SEAM_PERF_FIELD_H

#include "runner/roster.h"

typedef struct entrant {
    char *label;
    char *roof; /* "host", or the device's name: entrants with the same one share a roof */
    worker *worker;
    bool is_platform; /* a yardstick, which nobody asked for */
    bool is_driver;   /* the `copy` slot of a worker that another entrant also uses */
    bool is_on_host;
} entrant;

typedef struct field {
    worker_setup setup;
    roster asked, platform;
    GPtrArray *entrants;
} field;

/* Takes `impls`, as roster_open does. A simulator is an error if it was named, and otherwise gets
 * an `absence`. The field must not move afterwards, and must be cleared even after a failure. */
bool field_open(field *made, GPtrArray *impls, double timeout, GError **error);

/* Closes every plug-in in good order. */
bool field_close(field *of, GError **error);

void field_clear(field *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(field, field_clear)

/* Takes the question. Returns the reply if its verdict is a pass, and otherwise NULL and the
 * verdict. A worker that has died is started again. */
const json_t *entrant_ask(const entrant *of, json_t *question, int64_t elements, verdict *outcome);

#endif
