/* Getting the implementations of a run ready. */
#ifndef SEAM_RUNNER_ROSTER_H
#define SEAM_RUNNER_ROSTER_H

#include "runner/worker.h"

typedef struct roster {
    GPtrArray *impls;   /* every one asked for; those that cannot run here have an `absence` */
    GPtrArray *workers; /* an open one for each of the others, in the same order */
} roster;

/* Takes `impls`; an empty list means the built-in back ends. `device=all` becomes one entry per
 * device. Fails if a named one cannot open, if any is broken, or if none is left. */
bool roster_open(roster *made, GPtrArray *impls, const worker_setup *setup, GError **error);

void roster_clear(roster *of);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(roster, roster_clear)

#endif
