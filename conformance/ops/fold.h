/* What the examiners of the operations with a `combine` share. */
#ifndef SEAM_CONFORMANCE_OPS_FOLD_H
#define SEAM_CONFORMANCE_OPS_FOLD_H

#include "conformance/generate/generate.h"
#include "conformance/judge/judge.h"

/* Draws `init` and `nan_value`, and gives the theme the fill and mark that serve it. */
void fold_choose(test_case *of, const theme *wanted, dice *random);

void fold_finish(const test_case *of, const tensor *inputs);

extern const char *const run_patterns[], *const run_labels[];

/* clang-format off */
#define KEY_PATTERNS {{"keys", run_patterns, 0}, {"labels", run_labels, 0}}
/* clang-format on */

void keys_shape(test_case *of);
void keys_choose(test_case *of, const theme *wanted, dice *random);
void keys_finish(const test_case *of, const tensor *inputs);

#endif
