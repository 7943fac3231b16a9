/* What a worker tells its supervisor besides the answer: the files that it has loaded, and
 * warnings about the plug-in. Each is told once, in the next reply. Any thread may add one. */
#ifndef SEAM_WORKER_REMARKS_H
#define SEAM_WORKER_REMARKS_H

#include "harness/core/text.h"

/* Call this first. Until then nothing is kept. */
void remarks_begin(void);

void remarks_warn(const char *text);

/* Shared objects are found without being told. */
void remarks_note_file(const char *path);

/* Whether it is the plug-in that is looking up parameters now. */
void remarks_watch_lookups(bool is_watching);

/* Warns if no operation has the parameter `name`, or, unless NULL, that `word` for it. */
void remarks_check_lookup(const char *name, const char *word);

/* Adds "loaded" and "warnings" to the reply, if there is anything new. */
void remarks_attach(json_t *reply);

#endif
