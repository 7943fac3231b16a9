/* The worker's side of --define, and of a plug-in's claims to the operations that it implements. */
#ifndef SEAM_WORKER_DEFINITIONS_H
#define SEAM_WORKER_DEFINITIONS_H

#include "harness/ops/request.h"

typedef enum claim { CLAIM_NO_FUNCTION, CLAIM_ONLY_FUNCTION, CLAIM_MADE } claim;

/* What a worker that runs inside Python can ask of it. python/seam_bridge/abi.py mirrors this. */
typedef struct python_host {
    /* Runs a file of definitions, and gives the line of each. Returns NULL, or what went wrong. */
    const char *(*define)(const char *path, const seam_op **ops, const int **lines, size_t *count);

    /* NULL unless the plug-in is a Python module. */
    claim (*claim)(const char *op);
} python_host;

extern python_host host_python;

/* A status of the bridge's alone: an interpreter would take too long, so the case is skipped. */
enum { BRIDGE_GAVE_UP = 64 };

/* What the plug-in's `supports` is being asked about; otherwise NULL. */
extern const request *offered_request;

/* The names of its parameters that have a default and another value, with spaces between, and `out`
 * if that holds for the output's type. */
const char *offered_departures(void);

/* Registers the operations of each file of the list, whose entries have "path", "file" and "sha1".
 * Returns them as operation_to_json does. */
json_t *definitions_load(const json_t *files, GError **error);

/* What the bridge must know to call a function for it, as JSON text; "null" for an unknown name. */
const char *operation_describe_for_bridge(const char *name);

/* Notes the SEAM_OPERATIONS of the shared object that was loaded last. */
void claims_read(void *library);

/* Why that plug-in, or the Python module, is not to be offered the operation; NULL if it is. A
 * function needs no claim if the user has named its operation. If the user has named none, a
 * function that is passed over draws a warning. */
char *why_not_offered(const operation *op, bool is_named, bool warns);

#endif
