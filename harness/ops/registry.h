/* The operations that this process knows: the built-in ones, and then those of --define. */
#ifndef SEAM_OPS_REGISTRY_H
#define SEAM_OPS_REGISTRY_H

#include "harness/ops/operation.h"

enum { MAX_OPERATIONS = 64 };

int operation_count(void);
const operation *operation_at(int index);
static inline int operation_index(const operation *op) { return op->index; }

/* NULL if there is none. */
const operation *operation_named(const char *name);

bool operation_parse(const char *name, const operation **op, GError **error);

/* Compiles and adds it. It takes the place of any that has its name. */
const operation *operation_register(const operation *descriptor, GError **error);

/* --slack, which takes the place of each operation's own; 0 if it was not given. */
void slack_override_set(double slack);
double slack_override(void);
double operation_slack(const operation *op);

/* A user's operation as data: its texts, and where it came from. */
json_t *operation_to_json(const operation *op);

/* Registers that, without its functions. */
const operation *operation_register_json(const json_t *described, GError **error);

#endif
