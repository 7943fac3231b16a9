/* Which of an operation's dimensions only repeat it, found by probing its reference. */
#ifndef SEAM_CASES_JUDGE_INDEPENDENCE_H
#define SEAM_CASES_JUDGE_INDEPENDENCE_H

#include "harness/ops/request.h"

/* A bit for each dimension along which a slice of the outputs draws only on that slice of the
 * inputs. It depends on the types and listed parameters, and never on the call's sizes. */
uint64_t independent_dimensions(const request *call);

/* At most how many elements of one input an output element draws on. */
double terms_per_output(const request *call);

#endif
