/* What the operations that move elements share. */
#ifndef SEAM_OPS_BUILTIN_MOVED_CASES_H
#define SEAM_OPS_BUILTIN_MOVED_CASES_H

#include "harness/cases/generate/generate.h"

/* Unless the goal is free, gives the input elements that all differ, so that any mix-up shows. */
void choose_unlike_elements(test_case *test, int input, const case_goal *wanted, rng *random);

/* Often makes the indices collide as seldom as they can, or all at once. */
void choose_indices(test_case *test, int input, rng *random);

/* clang-format off */
#define FORM_PARAM {"form", PARAM_WORD, .words = WORDS("take", "along")}
#define INDEXED_FEATURES \
    .variant = {"form", "take", "indices: I[J]"}, .axis_param = "axis", CLASSIC_RANKS(1)
/* clang-format on */

#endif
