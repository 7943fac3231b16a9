#include "harness/cases/generate/generate.h"
#include "harness/ops/builtin/fold_rules.h"
#include "reference/reference.h"

#include <inttypes.h>
#include <stdlib.h>

static const char *nan_rule(const request *call) {
    return seam_is_integer(call->inputs[0].type) && !request_is(call, "nan", "none")
               ? "nan must be none for integer keys"
               : NULL;
}

static const char *zeros_rule(const request *call) {
    return seam_is_integer(call->inputs[0].type) && !request_is(call, "zeros", "equal")
               ? "zeros must be equal for integer keys"
               : NULL;
}

static const char *in_place_rule(const request *call) {
    return request_is(call, "in_place", call->input_count == 1 ? "both" : "keys")
               ? "in_place is keys without values, and both with them"
               : NULL;
}

/* The values come out only if they went in. */
static int adjust_outputs(const request *call, G_GNUC_UNUSED output_spec *outputs, int count) {
    return MIN(count, call->input_count);
}

enum { PAYLOAD_INDEX, PAYLOAD_SCRAMBLED };

static const char *why_invalid(const test_case *test, int which) {
    return which == SET_PATTERN && test->request.input_count == 1 ? "needs a second input" : NULL;
}

/* Libraries take short cuts for input that is in order, in the opposite order, or nearly so. */
static void presort(test_case *test, const case_goal *wanted, rng *random) {
    const bool is_opposite = wanted->aim != AIM_PLACE && rng_chance(random, 50);
    const bool falls = request_number(&test->request, "descending") != is_opposite;
    test->settings[SET_FILL] = falls ? FILL_FALLING_SAW : FILL_SAW;
    if (wanted->aim == AIM_PLACE) return;
    test->settings[SET_AT] = 0;
    if (rng_chance(random, 70)) return;
    test->settings[SET_MARK] = falls ? MARK_HIGHEST : MARK_LOWEST;
    test->settings[SET_WHERE] = WHERE_LAST;
}

/* Ties show stability, and the largest key is what a partial tile is padded with. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    static const fill revealing[] = {FILL_WIDE, FILL_SMALL, FILL_WIDE, FILL_TIES, FILL_BYTE};
    test->settings[SET_PATTERN] = rng_chance(random, 70) ? PAYLOAD_SCRAMBLED : PAYLOAD_INDEX;
    if (wanted->aim == AIM_FREE) return;
    /* Pattern 0 of a sweep is never presorted, so that each length is also shuffled. */
    const bool may_presort = wanted->pattern > 0 && case_main(test)->rank == 1;
    if (wanted->aim == AIM_PLACE || (may_presort && rng_chance(random, 15))) {
        presort(test, wanted, random);
        return;
    }
    test->settings[SET_FILL] = RNG_PICK(random, revealing);
    if (rng_chance(random, 50)) {
        const bool has_nans = !request_is(&test->request, "nan", "none");
        test->settings[SET_MARK] = has_nans ? MARK_MIXED : MARK_EXTREMES;
        test->settings[SET_WHERE] = rng_chance(random, 50) ? WHERE_SPARSE : WHERE_HALF;
    }
}

/* Every value is different, so each says where it came from. */
static void finish(const test_case *test, const tensor *inputs) {
    if (test->request.input_count == 1) return;
    const line values = tensor_flat(&inputs[1]);
    const uint64_t odd =
        test->settings[SET_PATTERN] == PAYLOAD_INDEX ? 1 : UINT64_C(0xD1342543DE82EF95);
    for (int64_t i = 0; i < values.length; i++) line_set_integer(values, i, (uint64_t)i * odd);
}

typedef struct pair {
    uint64_t bits[2];
} pair;

static int compare_pairs(const void *a, const void *b) { return memcmp(a, b, sizeof(pair)); }

static pair *sorted_pairs(const tensor *outputs, int count, int64_t from, int64_t to) {
    pair *pairs = g_new0(pair, to - from);
    for (int output = 0; output < count; output++) {
        const line all = tensor_flat(&outputs[output]);
        for (int64_t i = from; i < to; i++) {
            pairs[i - from].bits[output] = bits_load(all.type, line_at(all, i));
        }
    }
    qsort(pairs, (size_t)(to - from), sizeof *pairs, compare_pairs);
    return pairs;
}

static void accept_tie(const tensor *observed, const tensor *expected, int count, int64_t from,
                       int64_t to) {
    g_autofree pair *got = sorted_pairs(observed, count, from, to);
    g_autofree pair *wanted = sorted_pairs(expected, count, from, to);
    if (memcmp(got, wanted, (size_t)(to - from) * sizeof *got) != 0) return;
    for (int output = 0; output < count; output++) {
        const line into = tensor_flat(&expected[output]), source = tensor_flat(&observed[output]);
        memcpy(line_at(into, from), line_at(source, from), (size_t)((to - from) * into.step));
    }
}

/* With stable=0, the pairs whose keys tie may come in any order. */
static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    if (request_number(&data->request, "stable")) return;
    bound_call bound;
    request_bind_host(&data->request, data->inputs, expected, &bound);
    const ordering order = ordering_of(&bound.call);
    const line keys = tensor_flat(&expected[0]);
    const int64_t row = expected[0].desc.shape[expected[0].desc.rank - 1];
    for (int64_t from = 0, to = 1; from < keys.length; from = to++) {
        const uint64_t rank = sort_rank(&order, keys.type, line_at(keys, from));
        while (to % row != 0 && sort_rank(&order, keys.type, line_at(keys, to)) == rank) to++;
        if (to - from > 1) accept_tie(observed, expected, data->request.input_count, from, to);
    }
}

/* The same for any order of the pairs within each row. Other pairs give it by a chance of 2^-64. */
static uint64_t digest_of_pairs(const tensor *keys, const tensor *values) {
    const line key = tensor_flat(keys), value = tensor_flat(values);
    const int64_t row = keys->desc.shape[keys->desc.rank - 1];
    uint64_t digest = 0;
    for (int64_t i = 0; i < key.length; i++) {
        digest += random_at(random_at(i / row, bits_load(key.type, line_at(key, i))),
                            bits_load(value.type, line_at(value, i)));
    }
    return digest;
}

/* A row with stable=0 is right if it is in order and holds the pairs that went in. */
static bool judge_workload(const experiment *data, const tensor *outputs, verdict *outcome) {
    bound_call bound;
    request_bind(&data->request, (DLDevice){kDLCPU, 0}, &bound);
    const ordering order = ordering_of(&bound.call);
    const line keys = tensor_flat(&outputs[0]);
    const int64_t row = outputs[0].desc.shape[outputs[0].desc.rank - 1];
    uint64_t previous = 0;
    for (int64_t i = 0; i < keys.length; i++) {
        const uint64_t rank = sort_rank(&order, keys.type, line_at(keys, i));
        if (rank < previous && i % row != 0) {
            return verdict_set(outcome, STATUS_FAIL, "keys[%" PRId64 "] is out of order", i);
        }
        previous = rank;
    }
    const int last = data->request.input_count - 1;
    return digest_of_pairs(&outputs[0], &outputs[last]) ==
               digest_of_pairs(&data->inputs[0], &data->inputs[last]) ||
           verdict_set(outcome, STATUS_FAIL, "the %s are in order, but not those of the input",
                       last ? "pairs" : "keys");
}

static const workload workloads[] = {
    {"sort.u32", "32 random bits a key", "sort/u32/N/stable=0/fill=wide", ONE_LINE, true},
    {"sort.u32.bits8", "8 random bits a key", "sort/u32/N/stable=0/fill=byte", ONE_LINE, false},
    {"sort.u32.sorted", "already in order", "sort/u32/N/stable=0/fill=ramp", ONE_LINE, false},
    {"sort.u32.pairs", "with u32 values", "sort/u32+u32/N/stable=0/fill=wide", ONE_LINE, false},
    {"sort.f32", "uniform, of both signs", "sort/f32/N/stable=0,nan=none/fill=rounded", ONE_LINE,
     false},
    {"sort.u32.skewed", "only three different keys", "sort/u32/N/stable=0/fill=ties", ONE_LINE,
     false},
    {"sort.u32.rows4096", "along rows of 4096", "sort/u32/N/stable=0/fill=wide", 4096, false},
    {"sort.i16", "16 random bits a key", "sort/i16/N/stable=0/fill=wide", ONE_LINE, false},
    {"sort.u64", "64 random bits a key", "sort/u64/N/stable=0/fill=wide", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    .takes_nan = nan_rule_takes_nan,
    .patterns = {{"values", WORDS("index", "scrambled"), 0}},
    .domain = DOMAIN_MOVE,
    .sweeps = 2,
    .expense = 3,
    .why_invalid = why_invalid,
    .choose = choose,
    .finish = finish,
    .accept_equivalent = accept_equivalent,
};

const operation operation_sort = {
    .declared = {.name = "sort",
                 .summary = "sorts keys along the last axis, and values with them",
                 .signature = "keys: T[...], values?: V[...] -> keys: T[...], values: V[...]",
                 .types = "T: " REAL_TYPES "; V: " INDEX_TYPES,
                 .empty = "...",
                 .exact = "bits"},
    .params = {{"descending", PARAM_INTEGER, .words = WORDS("0", "1")},
               {"stable", PARAM_INTEGER, .words = WORDS("1", "0")},
               {"nan", PARAM_WORD, WORDS("greatest", "by_sign", "none"), .rule = nan_rule},
               {"zeros", PARAM_WORD, WORDS("equal", "signed"), .rule = zeros_rule},
               {"in_place", PARAM_WORD, WORDS("none", "keys", "both"), .rule = in_place_rule}},
    CLASSIC_RANKS(1),
    .works_on_rows = true,
    .in_place_param = "in_place",
    .special_param = "nan",
    .adjust_outputs = adjust_outputs,
    .default_type = SEAM_U32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads,
                   .free_params = WORDS("stable", "nan", "zeros"),
                   .judge = judge_workload},
};
