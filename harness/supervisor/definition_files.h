/* The files of --define. The supervisor never loads one: a worker does, and describes what it
 * found. */
#ifndef SEAM_SUPERVISOR_DEFINITION_FILES_H
#define SEAM_SUPERVISOR_DEFINITION_FILES_H

#include "harness/core/text.h"

struct operation;

/* Takes FILE, or FILE@DIGEST as a replay line has it. `has_changed` says if that digest is stale.
 */
bool definition_files_add(const char *spec, bool *has_changed, GError **error);

/* Registers the operations of all that were added. */
bool definition_files_register(GError **error);

/* For a worker's first request. */
const json_t *definition_files(void);

bool definition_files_have_python(void);
bool definition_files_include(const char *path);

/* A bit for each operation that they define. */
uint64_t defined_operations(void);

/* Those operations as data, for a results file. */
json_t *defined_operations_to_json(void);

/* Appends " --define FILE@DIGEST" if the operation comes from a file. */
void definition_append_option(GString *command, const struct operation *op);

#endif
