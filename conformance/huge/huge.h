/* The huge suite: cases whose answers are known in closed form, or repeat those of a few rows. */
#ifndef SEAM_CONFORMANCE_HUGE_HUGE_H
#define SEAM_CONFORMANCE_HUGE_HUGE_H

#include "harness/cases/case.h"
#include "harness/worker/launch.h"

/* Appends the operation's huge cases to an array of test_case. */
void huge_plan(const operation *op, GArray *cases);

/* Whether it has any. */
bool huge_covers(const operation *op);

/* Runs and judges one in the worker, or sets the verdict to unsupported or skipped. */
void huge_perform(const test_case *test, launcher *on, verdict *outcome);

#endif
