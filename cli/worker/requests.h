/* The worker's side: answers to the supervisor's requests. */
#ifndef SEAM_CLI_WORKER_REQUESTS_H
#define SEAM_CLI_WORKER_REQUESTS_H

#include "harness/worker/definitions.h"

#include <seam/plugin.h>

/* Answers one request. `*state` starts as NULL, and is NULL again after "close". */
json_t *serve_file(void **state, const char *path, const json_t *asked);

/* The same for a table that is already in memory. */
json_t *serve_table(void **state, const seam_plugin *plugin, const json_t *asked);

/* The exports of libseam-worker.so. Each serves a supervisor, and returns an exit status. */
__attribute__((visibility("default"))) int seam_worker_main(const seam_plugin *plugin);
__attribute__((visibility("default"))) int seam_worker_main_file(const char *path);

/* For a bridge to another language: see harness/worker/remarks.h and stray.h. */
__attribute__((visibility("default"))) void seam_worker_note_file(const char *path);
__attribute__((visibility("default"))) void seam_worker_warn(const char *text);
__attribute__((visibility("default"))) int seam_worker_traceback_signal(void);

/* For the PTX emulator: when its launch should end, on the monotonic clock, or 0 once it has. */
__attribute__((visibility("default"))) void seam_worker_expect_end(int64_t end);

/* For a worker inside Python: what it can do, and what the harness knows of an operation. */
__attribute__((visibility("default"))) void seam_worker_set_host(const python_host *host);
__attribute__((visibility("default"))) const char *seam_worker_describe(const char *op);
__attribute__((visibility("default"))) const char *seam_worker_departures(void);

#endif
