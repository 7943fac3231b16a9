/* The huge suite: cases with fill=landmarks, whose answers are known in closed form. */
#ifndef SEAM_CONFORMANCE_HUGE_HUGE_H
#define SEAM_CONFORMANCE_HUGE_HUGE_H

#include "harness/cases/case.h"
#include "harness/worker/launch.h"

/* Appends the operation's huge cases to an array of test_case. */
void huge_plan(const operation *op, GArray *cases);

/* Runs and judges one in the worker, or sets the verdict to unsupported or skipped. */
void huge_perform(const test_case *test, launcher *on, verdict *outcome);

#endif
