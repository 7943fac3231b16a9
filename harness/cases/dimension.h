/* The sizes of a case, which are swept, shrunk and put into words. */
#ifndef SEAM_CASES_DIMENSION_H
#define SEAM_CASES_DIMENSION_H

#include "harness/cases/case.h"

/* -1 if the case has no such dimension. */
static inline int64_t dimension_get(const test_case *test, int dimension) {
    return request_dimension(&test->request, dimension);
}

static inline void dimension_set(test_case *test, int dimension, int64_t value) {
    request_set_dimension(&test->request, dimension, value);
}

/* What it counts, such as "elements", "rows" or "bins"; or the name of an extent, such as "K". */
const char *dimension_name(const test_case *test, int dimension);

/* Whether that name reads as in "K=129", and not as in "129 rows". */
bool dimension_is_symbol(const test_case *test, int dimension);

/* The last axis of a tensor whose size hangs on the dimension, or -1. */
int dimension_axis(const request *call, const tensor_pattern *pattern, int dimension);

/* Changes the dimensions other than `kept` until the sizes agree, if a few steps can do that. */
bool dimensions_reconcile(test_case *test, int kept);

#endif
