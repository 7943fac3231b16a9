/* What the operations with a `combine` share. */
#ifndef SEAM_OPS_BUILTIN_FOLD_CASES_H
#define SEAM_OPS_BUILTIN_FOLD_CASES_H

#include "harness/cases/generate/generate.h"
#include "harness/cases/judge/judge.h"

/* Draws `init` and `nan_value`, and gives the goal the fill and mark that serve it. */
void fold_choose(test_case *test, const case_goal *wanted, rng *random);

domain fold_domain(const request *call);
bool fold_takes_nan(const request *call);
const char *fold_why_invalid(const test_case *test, int which);

/* Replaces by the identity each element that could make its sum or product overflow, underflow or
 * round. `keys` is NULL unless runs are combined on their own. */
void keep_fold_exact(const test_case *test, const tensor *values, const tensor *keys);

/* Accepts each float sum or product that is within the proven bound for its own terms. The bound
 * is 0 where every order of evaluation is exact. */
void accept_rounding(const experiment *data, const tensor *keys, bool is_scan,
                     const tensor *observed, const tensor *expected);

void fold_finish(const test_case *test, const tensor *inputs);

extern const char *const run_patterns[], *const run_labels[];

/* clang-format off */
#define KEY_PATTERNS {{"keys", run_patterns, 0}, {"labels", run_labels, 0}, {"then_keys", run_patterns, 0}}
#define FOLD_HOOKS .domain_of = fold_domain, .takes_nan = fold_takes_nan, .why_invalid = fold_why_invalid
/* clang-format on */

void keys_choose(test_case *test, const case_goal *wanted, rng *random);
void keys_finish(const test_case *test, const tensor *inputs);

#endif
