#include "harness/ops/builtin/fold_rules.h"
#include "harness/ops/builtin/top_k_judge.h"

static const char *nan_rule(const request *call) {
    return seam_is_integer(request_main(call)->type) && nan_rule_takes_nan(call)
               ? "nan must be none for integers"
               : NULL;
}

/* Orders that fill a heap at once or never, ties across the cut, and keys that differ in one digit.
 * A winner lies on the element that the case is about. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    static const fill telling[] = {FILL_WIDE,     FILL_WIDE,  FILL_WIDE, FILL_POSITIVE,
                                   FILL_NEGATIVE, FILL_SMALL, FILL_RAMP, FILL_FALLING,
                                   FILL_TIES,     FILL_CLOSE, FILL_BYTE, FILL_LOW_HALF};
    if (wanted->aim == AIM_FREE) return;
    int64_t *settings = test->settings;
    settings[SET_FILL] = RNG_PICK(random, telling);
    if (wanted->aim == AIM_DEPTH && rng_chance(random, 50)) return;
    settings[SET_MARK] = request_is(&test->request, "combine", "max") ? MARK_HIGHEST : MARK_LOWEST;
    settings[SET_WHERE] = wanted->aim == AIM_END ? WHERE_LAST : WHERE_AT;
    if (rng_chance(random, 15)) settings[SET_WHERE] = WHERE_TWICE;
}

static const workload workloads[] = {
    {"top_k.f32", "16 of each row of 4096",
     "top_k/f32/{shape}/axis=1,ties=any,nan=none,k=16/values.fill=rounded", 4096, true},
    {"top_k.f32.rows", "2 of each row of 16",
     "top_k/f32/{shape}/axis=1,ties=any,nan=none,k=2/values.fill=rounded", 16, false},
    {"top_k.f32.k512", "512 of each row of 4096",
     "top_k/f32/{shape}/axis=1,ties=any,nan=none,k=512/values.fill=rounded", 4096, false},
    {"top_k.f32.line", "one in 65536 of one line",
     "top_k/f32/{shape}/ties=any,nan=none,k={n/65536}/values.fill=rounded", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    .domain = DOMAIN_MOVE,
    .takes_nan = nan_rule_takes_nan,
    .sweeps = 2,
    .expense = 2,
    .choose = choose,
    .accept_equivalent = top_k_accept,
};

const operation operation_top_k = {
    .declared = {.name = "top_k",
                 .summary = "the k greatest or least values along an axis, and where they are",
                 .signature = "values: T[...] -> values: T[...@k], indices: i64[...@k]",
                 .types = "T: " REAL_TYPES,
                 .params = "k: 0..length",
                 .empty = "...",
                 .exact = "bits"},
    .params = {{"combine", PARAM_WORD, .words = WORDS("max", "min")},
               AXIS_PARAM,
               {"sorted", PARAM_INTEGER, .words = WORDS("1", "0")},
               {"ties", PARAM_WORD, .words = WORDS("first", "any")},
               {"nan", PARAM_WORD, WORDS("greatest", "none"), .rule = nan_rule}},
    FOLD_FEATURES,
    .hooks = &hooks,
    .overhead = "32",
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan", "ties")},
};
