#include "harness/cases/generate/generate.h"

enum {
    FLAGS_ALL,
    FLAGS_NONE,
    FLAGS_ONLY,
    FLAGS_LAST,
    FLAGS_EXCEPT,
    FLAGS_HEAD,
    FLAGS_TAIL,
    FLAGS_PERIOD,
    FLAGS_HALF,
    FLAGS_SPARSE,
    FLAGS_MOST,
    FLAGS_STRETCHES
};
static const char *const flag_patterns[] = {"all",  "none",      "only",   "last", "except",
                                            "head", "tail",      "period", "half", "sparse",
                                            "most", "stretches", NULL};

enum { TRUTH_ONE, TRUTH_EVEN, TRUTH_TOP, TRUTH_ANY };
static const char *const truths[] = {"one", "even", "top", "any", NULL};

static bool is_flagged(const test_case *test, int64_t i, int64_t length, uint64_t seed) {
    const int64_t at = MIN(test->settings[SET_AT], length - 1);
    switch (case_pattern_at(test, i)) {
    case FLAGS_ALL: return true;
    case FLAGS_NONE: return false;
    case FLAGS_ONLY: return i == at;
    case FLAGS_LAST: return i == length - 1;
    case FLAGS_EXCEPT: return i != at;
    case FLAGS_HEAD: return i < at;
    case FLAGS_TAIL: return i >= at;
    case FLAGS_PERIOD: return i % MAX(at, 1) == 0;
    case FLAGS_HALF: return random_at(seed, i) & 1;
    case FLAGS_SPARSE: return random_scale(random_at(seed, i), 100) == 0;
    case FLAGS_MOST: return random_scale(random_at(seed, i), 100) != 0;
    default: return random_at(seed, i / MAX(at, 1)) & 1;
    }
}

static void finish(const test_case *test, const tensor *inputs) {
    const line flags = tensor_flat(&inputs[1]);
    const uint64_t seed = case_stream(test, STREAM_PATTERN);
    for (int64_t i = 0; i < flags.length; i++) {
        const uint64_t truth[] = {1, 2, 128, 1 + random_scale(random_at(~seed, i), 255)};
        const bool is_set = is_flagged(test, i, flags.length, seed);
        line_set_integer(flags, i, is_set ? truth[test->settings[SET_PATTERN_2]] : 0);
    }
}

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    static const int at_end[] = {FLAGS_ALL, FLAGS_HALF, FLAGS_LAST, FLAGS_MOST};
    static const int at_place[] = {FLAGS_TAIL, FLAGS_ONLY, FLAGS_HEAD, FLAGS_EXCEPT};
    static const int in_depth[] = {FLAGS_HALF,      FLAGS_ALL,    FLAGS_MOST,
                                   FLAGS_STRETCHES, FLAGS_SPARSE, FLAGS_PERIOD};
    int64_t *pattern = &test->settings[SET_PATTERN];
    *pattern = rng_below(random, word_count(flag_patterns));
    if (wanted->aim == AIM_END) *pattern = at_end[wanted->pattern % 4];
    if (wanted->aim == AIM_PLACE) *pattern = at_place[wanted->pattern % 4];
    if (wanted->aim == AIM_DEPTH) *pattern = in_depth[wanted->pattern % G_N_ELEMENTS(in_depth)];
    if (rng_chance(random, 40))
        test->settings[SET_PATTERN_2] = rng_below(random, word_count(truths));
}

static const workload workloads[] = {
    {"select.i32", "half kept, at random", "select/i32+u8/N/fill=wide,flags=half", ONE_LINE, true},
    {"select.i32.few", "1% kept", "select/i32+u8/N/fill=wide,flags=sparse", ONE_LINE, false},
    {"select.i32.most", "99% kept", "select/i32+u8/N/fill=wide,flags=most", ONE_LINE, false},
    {"select.u8", "half kept, at random", "select/u8+u8/N/fill=wide,flags=half", ONE_LINE, false},
    {"select.f16", "half kept, at random", "select/f16+u8/N/fill=wide,flags=half", ONE_LINE, false},
    {"select.i64", "half kept, at random", "select/i64+u8/N/fill=wide,flags=half", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    .patterns = {{"flags", flag_patterns, 0},
                 {"truth", truths, 0},
                 {"then_flags", flag_patterns, 0}},
    .domain = DOMAIN_MOVE,
    .only_copies = true,
    .sweeps = 4,
    .expense = 1,
    .choose = choose,
    .finish = finish,
};

const operation operation_select = {
    .declared = {.name = "select",
                 .summary = "keeps the values whose flag is set",
                 .signature = "values: T[...], flags: F[...] -> values: T[<=length]",
                 .types = "T: " REAL_TYPES "; F: u8",
                 .empty = "...",
                 .exact = "bits"},
    .params = {{"in_place", PARAM_WORD, .words = WORDS("none", "values")}},
    .least_batch_rank = 1,
    .most_batch_rank = 1,
    .works_on_rows = true,
    .in_place_param = "in_place",
    .default_type = SEAM_I32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads},
};
