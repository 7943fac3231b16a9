#ifndef SEAM_OPS_BUILTIN_TOP_K_JUDGE_H
#define SEAM_OPS_BUILTIN_TOP_K_JUDGE_H

#include "harness/cases/experiment.h"

/* Turns `expected` into the right answer that shares most with the observed one, so that whatever
 * still differs is wrong. */
void top_k_accept(const experiment *data, const tensor *observed, const tensor *expected);

#endif
