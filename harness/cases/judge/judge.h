/* Deciding whether outputs are right. No tolerance is fixed: see docs/operations.md. */
#ifndef SEAM_CASES_JUDGE_JUDGE_H
#define SEAM_CASES_JUDGE_JUDGE_H

#include "harness/cases/experiment.h"

/* Compares element by element, and describes the first difference. `outcome` may be NULL. */
bool outputs_match(const request *call, const launched *observed, const tensor *expected,
                   double atol, verdict *outcome);

/* Accepts each float sum or product that is within the proven bound for its own terms. The bound
 * is 0 where every order of evaluation is exact. */
void accept_rounding(const experiment *data, const tensor *keys, bool is_scan,
                     const tensor *observed, const tensor *expected);

#endif
