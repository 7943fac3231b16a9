/* A plug-in in a process of its own, as the supervisor sees it. The supervisor never touches a
 * driver, and a crash or a hang costs one request. cli/worker/requests.c lists the requests. */
#ifndef SEAM_SUPERVISOR_WORKER_H
#define SEAM_SUPERVISOR_WORKER_H

#include "harness/core/verdict.h"
#include "harness/supervisor/process.h"

typedef struct worker_setup {
    const checker *checker;
    bool is_timed;
    uint64_t named_ops;    /* a bit for each operation that the user asked for by name */
    double timeout;        /* seconds per request; 0 for a default that grows with the work */
    uint64_t memory_limit; /* resident bytes; 0 for a default that grows with the work */

    /* If set, it is called many times a second while an open worker is waited for. */
    void (*on_wait)(const void *context);
    const void *context;

    /* If set, there is no process: this answers each request, with `state` to keep its own. */
    json_t *(*in_process)(void **state, const char *path, const json_t *question);
} worker_setup;

typedef struct worker {
    impl *impl;
    const worker_setup *setup;
    bool is_open;
    bool is_busy;
    int64_t served;       /* requests answered since it opened */
    double extra_seconds; /* for a request that is known to make many slow calls */

    json_t *reply;  /* to the latest request, or NULL if it went wrong */
    verdict mishap; /* what went wrong: a crash, a timeout, or a checker's report */

    process process;
    void *state;
    GString *received, *output;
    double allowance;
    int64_t sent, deadline, next_look; /* monotonic microseconds */
    uint64_t memory_limit, most_bytes;
} worker;

/* Starts nothing yet. */
worker *worker_new(impl *tested, const worker_setup *setup);
void worker_free(worker *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(worker, worker_free)

/* Starts the process and opens the plug-in, unless that is done. Sets the implementation's `facts`,
 * or its `absence` if it has no device here. */
bool worker_open(worker *child, GError **error);

/* The names of the plug-in's devices. The worker must not be open. */
json_t *worker_list_devices(worker *child, GError **error);

/* Hands over a request, and takes it. `elements` says how much time and memory it may need. */
void worker_send(worker *child, json_t *question, int64_t elements);

/* Waits until one of the busy workers has a reply or a mishap, and returns it. After a mishap it is
 * no longer open. Returns NULL if none is busy, or on Ctrl-C. Entries may be NULL. */
worker *worker_wait(worker *const *workers, int count);

/* Sends and waits. False after a mishap or Ctrl-C. */
bool worker_call(worker *child, json_t *question, int64_t elements);

/* The latest reply or mishap as a verdict. */
void worker_take_verdict(worker *child, verdict *outcome);

/* Closes the plug-in in good order, which may itself crash or hang. */
bool worker_close(worker *child, GError **error);

/* Ends the process at once. It can be opened again. */
void worker_stop(worker *child);

/* From now on Ctrl-C, SIGTERM and SIGHUP end the waiting, and not the process. */
void interrupts_catch(void);
bool interrupt_arrived(void);

#endif
