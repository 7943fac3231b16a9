/* The keys of the by-key operations: where the runs start, and what each is called. */
#include "harness/ops/builtin/fold_cases.h"

enum {
    RUNS_ONE,
    RUNS_UNIQUE,
    RUNS_SPLIT,
    RUNS_LAST,
    RUNS_LONE,
    RUNS_PERIOD,
    RUNS_RANDOM,
    RUNS_MIXED
};
const char *const run_patterns[] = {"one",    "unique", "split", "last", "lone",
                                    "period", "random", "mixed", NULL};

enum {
    LABELS_RISING,
    LABELS_FROM_ZERO,
    LABELS_TO_ZERO,
    LABELS_TO_MINUS_ONE,
    LABELS_ALTERNATE,
    LABELS_EXTREMES,
    LABELS_HIGH,
    LABELS_CLOSE,
    LABELS_RANDOM,
    LABELS_BIT
};
const char *const run_labels[] = {"rising",    "from_zero", "to_zero", "to_minus_one",
                                  "alternate", "extremes",  "high",    "close",
                                  "random",    "bit",       NULL};

typedef struct runs {
    const test_case *test;
    int64_t at, length;
    uint64_t seed;
} runs;

static bool starts_run(const runs *pattern, int64_t i) {
    switch (case_pattern_at(pattern->test, i)) {
    case RUNS_ONE: return false;
    case RUNS_UNIQUE: return true;
    case RUNS_SPLIT: return i == pattern->at;
    case RUNS_LAST: return i == pattern->length - 1;
    case RUNS_LONE: return i == pattern->at || i == pattern->at + 1;
    case RUNS_PERIOD: return i % MAX(pattern->at, 1) == 0;
    case RUNS_RANDOM: return random_scale(random_at(pattern->seed, i), MAX(pattern->at, 1)) == 0;
    default: { /* stretches of short runs between runs of thousands */
        const uint64_t mean = UINT64_C(1) << random_scale(random_at(~pattern->seed, i / 700), 15);
        return random_scale(random_at(pattern->seed, i), mean) == 0;
    }
    }
}

/* Never the same for two runs in a row. */
static uint64_t label(int labels, seam_type type, uint64_t run, uint64_t last, uint64_t seed) {
    const uint64_t top = sign_bit(type), extremes[] = {top, top - 1, 0, UINT64_MAX};
    switch (labels) {
    case LABELS_RISING: return run + 1;
    case LABELS_FROM_ZERO: return run;
    case LABELS_TO_ZERO: return last - run;
    case LABELS_TO_MINUS_ONE: return run - last - 1;
    case LABELS_ALTERNATE: return (run + seed) & 1;
    case LABELS_EXTREMES: return extremes[(run + seed) % 4];
    case LABELS_HIGH: return (run + 1) << type_bits(type) / 2 | 7;
    case LABELS_CLOSE: return top / 2 + run;
    case LABELS_BIT:
        return seed ^ (run & 1) << (seed & 1 ? type_bits(type) - 1
                                             : (int)random_scale(seed, type_bits(type)));
    default: return random_at(seed, run) << 1 | (run & 1);
    }
}

void keys_finish(const test_case *test, const tensor *inputs) {
    const line keys = tensor_flat(&inputs[0]);
    const runs pattern = {test, test->settings[SET_AT], keys.length,
                          case_stream(test, STREAM_PATTERN)};
    const int labels = (int)test->settings[SET_PATTERN_2];
    uint64_t last = 0, run = 0;
    if (labels == LABELS_TO_ZERO || labels == LABELS_TO_MINUS_ONE) {
        for (int64_t i = 1; i < keys.length; i++) last += starts_run(&pattern, i);
    }
    for (int64_t i = 0; i < keys.length; i++) {
        run += i > 0 && starts_run(&pattern, i);
        line_set_integer(keys, i, label(labels, keys.type, run, last, pattern.seed));
    }
    broadcast_input(test, 0, &inputs[0]);
    keep_fold_exact(test, &inputs[1], &inputs[0]);
}

void keys_choose(test_case *test, const case_goal *wanted, rng *random) {
    static const int at_end[] = {RUNS_ONE, RUNS_LAST, RUNS_RANDOM, RUNS_UNIQUE, RUNS_MIXED};
    static const int at_place[] = {RUNS_SPLIT, RUNS_PERIOD, RUNS_LONE};
    static const int in_depth[] = {RUNS_ONE,   RUNS_ONE,    RUNS_SPLIT,
                                   RUNS_MIXED, RUNS_RANDOM, RUNS_UNIQUE};
    int64_t *settings = test->settings;
    fold_choose(test, wanted, random);
    settings[SET_PATTERN] = rng_below(random, word_count(run_patterns));
    settings[SET_PATTERN_2] = rng_below(random, word_count(run_labels));
    if (wanted->aim == AIM_END)
        settings[SET_PATTERN] = at_end[wanted->pattern % G_N_ELEMENTS(at_end)];
    if (wanted->aim == AIM_PLACE) settings[SET_PATTERN] = at_place[wanted->pattern % 3];
    if (wanted->aim == AIM_DEPTH)
        settings[SET_PATTERN] = in_depth[wanted->pattern % G_N_ELEMENTS(in_depth)];
    if (settings[SET_PATTERN] == RUNS_RANDOM) settings[SET_AT] = rng_spread(random, 2, 300);
    /* Among many runs, one mark would leave most of them saying nothing. */
    const bool has_many =
        settings[SET_PATTERN] == RUNS_UNIQUE || settings[SET_PATTERN] >= RUNS_RANDOM;
    if (wanted->aim != AIM_FREE && has_many && settings[SET_MARK] != MARK_NONE) {
        settings[SET_WHERE] = rng_chance(random, 50) ? WHERE_SPARSE : WHERE_HALF;
    }
}
