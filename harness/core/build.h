/* A build is all that a worker loaded: a JSON object with a digest for each file's path. Paths are
 * escaped as by g_strescape, since they need not be UTF-8. */
#ifndef SEAM_CORE_BUILD_H
#define SEAM_CORE_BUILD_H

#include "harness/core/text.h"

/* The digest of the file as it is now, or NULL if it cannot be read. */
json_t *build_digest_file(const char *escaped_path);

/* The first file that is still there and has other contents now, or NULL. */
const char *build_find_edited(const json_t *files);

/* A file that tells two builds apart, or NULL. With `spans_machines`, the system's own libraries
 * may differ. */
const char *build_find_difference(const json_t *files, const json_t *others, bool spans_machines);

#endif
