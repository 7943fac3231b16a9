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

/* Runs a call on .npy files, and writes its outputs into `folder`. The reply is a verdict. */
json_t *ask_run(const request *call, char *const *paths, const char *folder);
json_t *serve_run(launcher *on, const json_t *asked);

#endif
