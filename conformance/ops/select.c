#include "conformance/generate/generate.h"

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

static void shape_flags(test_case *of) {
    of->request.inputs[1] = form_vector(of->request.inputs[1].type, case_length(of));
}

static bool is_flagged(const test_case *of, int64_t i, int64_t length, uint64_t seed) {
    const int64_t at = MIN(of->settings[SET_AT], length - 1);
    switch (of->settings[SET_PATTERN]) {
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

static void finish(const test_case *of, const tensor *inputs) {
    const line flags = tensor_flat(&inputs[1]);
    const uint64_t seed = case_stream(of, STREAM_PATTERN);
    for (int64_t i = 0; i < flags.length; i++) {
        const uint64_t truth[] = {1, 2, 128, 1 + random_scale(random_at(~seed, i), 255)};
        const bool is_set = is_flagged(of, i, flags.length, seed);
        line_set_integer(flags, i, is_set ? truth[of->settings[SET_PATTERN_2]] : 0);
    }
}

static void choose(test_case *of, const theme *wanted, dice *random) {
    static const int at_end[] = {FLAGS_ALL, FLAGS_HALF, FLAGS_LAST, FLAGS_MOST};
    static const int at_place[] = {FLAGS_TAIL, FLAGS_ONLY, FLAGS_HEAD, FLAGS_EXCEPT};
    static const int in_depth[] = {FLAGS_HALF,      FLAGS_ALL,    FLAGS_MOST,
                                   FLAGS_STRETCHES, FLAGS_SPARSE, FLAGS_PERIOD};
    int64_t *pattern = &of->settings[SET_PATTERN];
    *pattern = dice_below(random, word_count(flag_patterns));
    if (wanted->aim == AIM_END) *pattern = at_end[wanted->round % 4];
    if (wanted->aim == AIM_PLACE) *pattern = at_place[wanted->round % 4];
    if (wanted->aim == AIM_DEPTH) *pattern = in_depth[wanted->round % G_N_ELEMENTS(in_depth)];
    if (dice_chance(random, 40))
        of->settings[SET_PATTERN_2] = dice_below(random, word_count(truths));
}

const examiner examiner_select = {
    .patterns = {{"flags", flag_patterns, 0}, {"truth", truths, 0}},
    .domain = DOMAIN_MOVE,
    .only_copies = true,
    .staple = SEAM_I32,
    .sweeps = 4,
    .expense = 1,
    .shape_other = shape_flags,
    .choose = choose,
    .finish = finish,
};
