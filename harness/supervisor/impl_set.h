/* Getting the implementations of a run ready. */
#ifndef SEAM_SUPERVISOR_IMPL_SET_H
#define SEAM_SUPERVISOR_IMPL_SET_H

#include "harness/supervisor/worker.h"

typedef struct impl_set {
    GPtrArray *impls;   /* every one asked for; those that cannot run here have an `absence` */
    GPtrArray *workers; /* one for each of the others, in order; open, if they can all be */
} impl_set;

/* Takes `impls`; an empty list means the built-in back ends. `device=all` becomes one entry per
 * device. Fails if a named one cannot open, if any is broken, or if none is left. */
bool impl_set_open(impl_set *made, GPtrArray *impls, const worker_setup *setup, GError **error);

void impl_set_clear(impl_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(impl_set, impl_set_clear)

#endif
