#include "harness/ops/builtin/fold_rules.h"
#include "harness/ops/builtin/moved_cases.h"

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    choose_unlike_elements(test, 0, wanted, random);
    if (rng_chance(random, 50)) choose_indices(test, 1, random);
}

static const workload workloads[] = {
    {"gather.f32", "as many rows of 64 as there are, at random",
     "gather/f32+i64/{shape},J={rows}/values.fill=wide", 64, true},
    {"gather.f32.along", "within each row of 1024, at random",
     "gather/f32+i64/{shape},J={columns}/form=along,axis=1/values.fill=wide", 1024, false},
    {"gather.f32.line", "single elements of one line, at random",
     "gather/f32+i64/{shape},J={n}/values.fill=wide", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    .domain = DOMAIN_MOVE, .only_copies = true, .sweeps = 2, .expense = 1, .choose = choose};

const operation operation_gather = {
    .declared = {.name = "gather",
                 .summary = "the values at the given indices along an axis",
                 .signature = "values: T[...], indices: I[...@J] -> values: T[...@J]",
                 .types = "T: " ALL_TYPES "; I: i32 i64",
                 .values = "indices: index(length)",
                 .empty = "... J",
                 .exact = "bits"},
    .params = {FORM_PARAM, AXIS_PARAM},
    INDEXED_FEATURES,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads},
};
