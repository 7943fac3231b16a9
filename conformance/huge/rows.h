/* Huge cases of a declared operation. If its rows are independent, the inputs can repeat a block of
 * rows for which the reference is run, and then the outputs must repeat that block's answer. */
#ifndef SEAM_CONFORMANCE_HUGE_ROWS_H
#define SEAM_CONFORMANCE_HUGE_ROWS_H

#include "harness/cases/case.h"
#include "harness/worker/launch.h"

/* The dimension that is the first axis of every output, and no other axis of any tensor; or -1. */
int row_dimension(const request *call);

/* The elements in one row of the widest tensor that has rows. */
int64_t row_width(const request *call, int dimension);

bool input_has_rows(const request *call, int input, int dimension);

void rows_plan(const operation *op, GArray *cases);
void rows_perform(const test_case *test, launcher *on, verdict *outcome);

#endif
