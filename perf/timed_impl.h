/* Who is timed in a run: the implementations, and the platform's own copies beside them. */
#ifndef SEAM_PERF_TIMED_IMPL_H
#define SEAM_PERF_TIMED_IMPL_H

#include "harness/supervisor/impl_set.h"

typedef struct timed_impl {
    char *label;
    char *roof; /* "host", or the device's name: implementations with the same one share a roof */
    worker *worker;
    bool is_platform; /* a yardstick, which nobody asked for */
    bool is_driver;   /* the `copy` slot of a worker that another implementation also uses */
    bool is_on_host;
} timed_impl;

typedef struct timed_set {
    worker_setup setup, reference_setup;
    impl_set asked, platform, references;
    timed_impl reference; /* makes the datasets, and is not timed */
    GPtrArray *timed_impls;
} timed_set;

/* As impl_list_add, for IMPL or LABEL=IMPL. */
bool impl_list_add_labelled(GPtrArray *impls, const char *text, GError **error);

/* Takes `impls`, as impl_set_open does. A simulator is an error if it was named, and otherwise gets
 * an `absence`. The set must not move afterwards, and must be cleared even after a failure. */
bool timed_set_open(timed_set *made, GPtrArray *impls, uint64_t named_ops, double timeout,
                    GError **error);

/* Closes every plug-in in good order. */
bool timed_set_close(timed_set *set, GError **error);

void timed_set_clear(timed_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(timed_set, timed_set_clear)

/* Takes the question. Returns the reply if its verdict is a pass, and otherwise NULL and the
 * verdict. A worker that has died is started again. */
const json_t *timed_impl_ask(const timed_impl *timed, json_t *question, int64_t elements,
                             verdict *outcome);

#endif
