/* The second tensor of `equal` and `hash`: the first one, changed in one stated way. */
#ifndef SEAM_OPS_BUILTIN_PAIR_H
#define SEAM_OPS_BUILTIN_PAIR_H

#include "harness/cases/generate/generate.h"

typedef enum relation {
    PAIR_SAME,
    PAIR_TWIN,
    PAIR_DIFFER,
    PAIR_LAST,
    PAIR_SIGN,
    PAIR_BIT,
    PAIR_NAN,
    PAIR_INF,
    PAIR_SWAP,
    PAIR_SWAP_FIRST,
    PAIR_SWAP_PARTS,
    PAIR_BALANCE,
    PAIR_BOTH,
    PAIR_ROTATE,
    PAIR_NEAR,
    PAIR_FAR,
    PAIR_LONGER, /* from here on, the shapes differ */
    PAIR_DEEPER,
    PAIR_RESHAPED
} relation;

extern const char *const pair_relations[];

/* Gives floats other spellings of the same values. */
void pair_respell(line parts, uint64_t seed);

void pair_shape(test_case *test);
const char *pair_why_invalid(const test_case *test, int which);
void pair_choose(test_case *test, const case_goal *wanted, rng *random);
void pair_finish(const test_case *test, const tensor *inputs);

#endif
