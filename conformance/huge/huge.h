/* The huge suite: cases with fill=landmarks, whose answers are known in closed form. */
#ifndef SEAM_CONFORMANCE_HUGE_H
#define SEAM_CONFORMANCE_HUGE_H

#include "conformance/case.h"
#include "runner/launch.h"

/* Appends the operation's huge cases to an array of test_case. */
void huge_plan(const signature *op, GArray *cases);

/* Runs and judges one in the worker, or sets the verdict to unsupported or skipped. */
void huge_perform(const test_case *of, launcher *on, verdict *outcome);

#endif
