/* The sizes of a case, which are swept, shrunk and put into words. */
#ifndef SEAM_CASES_DIMENSION_H
#define SEAM_CASES_DIMENSION_H

#include "harness/cases/case.h"

/* An axis of the main input, or the operation's swept parameter. */
enum { DIMENSION_PARAM = SEAM_MAX_RANK, DIMENSION_COUNT };

/* -1 if the case has no such dimension. */
int64_t dimension_get(const test_case *test, int dimension);
void dimension_set(test_case *test, int dimension, int64_t value);

/* What it counts, such as "elements", "rows" or "bins". */
const char *dimension_name(const test_case *test, int dimension);

#endif
