/* The conformance requests of a worker: how the supervisor words each, and how it is answered. */
#ifndef SEAM_CONFORMANCE_SERVE_H
#define SEAM_CONFORMANCE_SERVE_H

#include "harness/cases/experiment.h"

/* The reply to these two is a verdict. */
json_t *ask_case(const char *id);
json_t *serve_case(launcher *on, const json_t *asked);

json_t *ask_vector(const char *folder);
json_t *serve_vector(launcher *on, const json_t *asked);

/* The reply has "survey". */
json_t *ask_survey(const operation *op);
json_t *serve_survey(launcher *on, const json_t *asked);

/* Takes the ids. The reply's "fitted" has for each: true if it is accepted, else the id of a
 * similar case that is, else false. With no `most_steps`, it only says which are accepted.
 * It stops short at `end`, a time on the monotonic clock, unless that is 0. */
json_t *ask_fit(json_t *ids, bool asks_plugin, int most_steps, int64_t end);
json_t *serve_fit(launcher *on, const json_t *asked);

/* Saves a case as a vector. The reply has an "error" if that failed. */
json_t *ask_save(const char *id, const char *folder);
json_t *serve_save(launcher *on, const json_t *asked);

/* Runs a call on .npy files, and writes its outputs into `folder`. The reply is a verdict. */
json_t *ask_run(const request *call, char *const *paths, const char *folder);
json_t *serve_run(launcher *on, const json_t *asked);

#endif
