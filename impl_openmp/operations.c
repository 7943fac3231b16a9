/* The table of operations for one instruction set. */
#include "operation.h"

extern const named_operation operations[] PER_LEVEL(operations);

const named_operation operations[] = {
#define SEAM_OP(name) {#name, &name##_operation},
#include <seam/ops.def>

#include "more_operations.def"
    {"copy", &copy_operation},
    {NULL, NULL},
};
