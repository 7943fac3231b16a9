#include "harness/ops/builtin/fold_rules.h"
#include "harness/ops/builtin/moved_cases.h"

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    choose_unlike_elements(test, 0, wanted, random);
    if (rng_chance(random, 50)) choose_indices(test, 1, random);
}

static const exact_hooks hooks = {
    .domain = DOMAIN_MOVE, .only_copies = true, .sweeps = 2, .expense = 1, .choose = choose};

const operation operation_gather = {
    .declared = {.name = "gather",
                 .summary = "the values at the given indices along an axis",
                 .signature = "values: T[...], indices: I[...@J] -> values: T[...@J]",
                 .types = "T: " ALL_TYPES "; I: i32 i64",
                 .values = "indices: index(length)",
                 .empty = "... J",
                 .exact = "bits",
                 .work = "1"},
    .params = {FORM_PARAM, AXIS_PARAM},
    INDEXED_FEATURES,
    .hooks = &hooks,
};
