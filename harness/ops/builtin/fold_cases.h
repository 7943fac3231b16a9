/* What the operations with a `combine` share. */
#ifndef SEAM_OPS_BUILTIN_FOLD_CASES_H
#define SEAM_OPS_BUILTIN_FOLD_CASES_H

#include "harness/cases/generate/generate.h"
#include "harness/cases/judge/judge.h"

/* Draws `init` and `nan_value`, and gives the goal the fill and mark that serve it. */
void fold_choose(test_case *test, const case_goal *wanted, rng *random);

void fold_finish(const test_case *test, const tensor *inputs);

extern const char *const run_patterns[], *const run_labels[];

/* clang-format off */
#define KEY_PATTERNS {{"keys", run_patterns, 0}, {"labels", run_labels, 0}}
/* clang-format on */

void keys_shape(test_case *test);
void keys_choose(test_case *test, const case_goal *wanted, rng *random);
void keys_finish(const test_case *test, const tensor *inputs);

#endif
