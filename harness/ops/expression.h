/* Arithmetic over a call's extents and integer parameters, such as (H - R) // stride + 1. */
#ifndef SEAM_OPS_EXPRESSION_H
#define SEAM_OPS_EXPRESSION_H

#include "harness/ops/scanner.h"

#include <stdint.h>

typedef struct operation operation;
typedef struct request request;
typedef struct expression expression;

/* With `adds_extents`, a name that is not known becomes a new extent. The operation owns the
 * result, which is NULL after an error. */
const expression *expression_parse(scanner *in, operation *op, bool adds_extents);

/* Not finite after a division by zero. */
double expression_value(const expression *formula, const request *call);

/* A bit for each dimension that it names. NULL names none. */
uint64_t expression_dimensions(const expression *formula);

/* The dimension, if it is just one name; otherwise -1. */
int expression_as_dimension(const expression *formula);

#endif
