/* Deciding whether outputs are right. No tolerance is fixed: see docs/operations.md. */
#ifndef SEAM_CONFORMANCE_JUDGE_H
#define SEAM_CONFORMANCE_JUDGE_H

#include "conformance/examiner.h"

/* Compares element by element, and describes the first difference. `outcome` may be NULL. */
bool outputs_match(const request *of, const launched *observed, const tensor *expected, double atol,
                   verdict *outcome);

/* Accepts each float sum or product that is within the proven bound for its own terms. The bound
 * is 0 where every order of evaluation is exact. */
void excuse_rounding(const experiment *of, const tensor *keys, bool is_scan, const tensor *observed,
                     const tensor *expected);

#endif
