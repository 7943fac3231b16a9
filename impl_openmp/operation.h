/* What an operation's file provides. */
#ifndef OPENMP_OPERATION_H
#define OPENMP_OPERATION_H

#include "launch.h"

#include <seam/tensor.h>

typedef struct operation {
    void (*run)(const seam_call *call, const launch *how);
    size_t (*scratch_size)(const seam_call *call, const launch *how); /* optional */
    const char *(*objection)(const seam_call *call); /* optional: why to decline, or NULL */
} operation;

/* A row of a level's table, which ends with a NULL name. */
typedef struct named_operation {
    const char *name;
    const operation *operation;
} named_operation;

#ifdef LEVEL_NAME
#include "blocks/simd.h"

#define SEAM_OP(name) extern const operation name##_operation PER_LEVEL(name##_operation);
#include <seam/ops.def>

#include "more_operations.def"
SEAM_OP(copy)
#undef SEAM_OP
#endif

#endif
