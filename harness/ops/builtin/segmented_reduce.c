#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rounding.h"
#include "harness/ops/builtin/fold_rules.h"
#include "reference/reference.h"

/* The mark also lies on that element of about half of the segments. */
enum { EDGES_NONE, EDGES_FIRST, EDGES_LAST };

static const char *why_invalid(const test_case *test, int which) {
    if (which == SET_PATTERN) return test->settings[SET_MARK] ? NULL : "needs a mark";
    return fold_why_invalid(test, which);
}

static void mark_edges(const test_case *test, const tensor *values, line offsets) {
    const int axis = case_axis(test);
    const uint64_t seed = case_stream(test, STREAM_PATTERN);
    for (int64_t l = 0; l < tensor_line_count(values, axis); l++) {
        const line along = tensor_line(values, axis, l);
        for (int64_t s = 0; s + 1 < offsets.length; s++) {
            const int64_t start = index_at(offsets, s), end = index_at(offsets, s + 1);
            if (start == end || random_at(seed, l * offsets.length + s) & 1) continue;
            const char *at =
                line_at(along, test->settings[SET_PATTERN] == EDGES_FIRST ? start : end - 1);
            mark_element_at(test, values,
                            (at - values->data) / (int64_t)seam_type_size(along.type));
        }
    }
    broadcast_input(test, 0, values);
}

static void finish(const test_case *test, const tensor *inputs) {
    if (desc_count(&inputs[0].desc) == 0) return;
    const line offsets = tensor_flat(&inputs[1]);
    if (test->settings[SET_PATTERN]) mark_edges(test, &inputs[0], offsets);
    g_autofree int64_t *segments = g_new(int64_t, case_length(test));
    for (int64_t i = 0, s = 0; i < case_length(test); i++) {
        while (s < offsets.length && index_at(offsets, s) <= i) s++;
        segments[i] = s;
    }
    keep_fold_exact(test, &inputs[0],
                    &(tensor){desc_vector(SEAM_I64, case_length(test)), (char *)segments});
}

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    fold_choose(test, wanted, random);
    if (test->settings[SET_MARK] && wanted->aim != AIM_PLACE && rng_chance(random, 60))
        test->settings[SET_PATTERN] = rng_between(random, EDGES_FIRST, EDGES_LAST);
}

static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    if (domain_of(&data->request) == DOMAIN_ORDER || seam_is_integer(expected->desc.type)) return;
    bounder bound = {.fold = request_fold(&data->request),
                     .digits = type_digits(expected->desc.type)};
    const int axis = bound.fold.axis;
    const line offsets = tensor_flat(&data->inputs[1]);
    for (int64_t l = 0; l < tensor_line_count(expected, axis); l++) {
        const line in = tensor_line(&data->inputs[0], axis, l);
        const line got = tensor_line(observed, axis, l), wanted = tensor_line(expected, axis, l);
        for (int64_t s = 0; s < got.length; s++) {
            bounder_start(&bound);
            for (int64_t i = index_at(offsets, s); i < index_at(offsets, s + 1); i++)
                bounder_take(&bound, line_get(in, i));
            bounder_settle(&bound, got, wanted, s);
        }
    }
}

static const workload workloads[] = {
    {"segmented_reduce.sum.f32", "segments of mean length 16",
     "segmented_reduce/f32+i64/{shape},S={n/16}/combine=sum,nan=none/values.fill=small", ONE_LINE,
     true},
    {"segmented_reduce.sum.f32.long", "segments of mean length 1024",
     "segmented_reduce/f32+i64/{shape},S={n/1024}/combine=sum,nan=none/values.fill=small", ONE_LINE,
     false},
    {"segmented_reduce.sum.f32.skewed", "many empty segments, and a few long ones",
     "segmented_reduce/f32+i64/{shape},S={n/16}/combine=sum,nan=none/"
     "values.fill=small,offsets.fill=spread",
     ONE_LINE, false},
    {"segmented_reduce.sum.f32.rows", "rows of 64, in segments of mean length 16",
     "segmented_reduce/f32+i64/{shape},S={rows/16}/combine=sum,nan=none/values.fill=small", 64,
     false},
    {"segmented_reduce.max.f32", "segments of mean length 16",
     "segmented_reduce/f32+i64/{shape},S={n/16}/combine=max,nan=none/values.fill=wide", ONE_LINE,
     false},
    {0},
};

static const exact_hooks hooks = {
    .domain_of = fold_domain,
    .takes_nan = fold_takes_nan,
    .out_type_rule = fold_out_type_rule,
    .patterns = {{"edges", WORDS("none", "first", "last"), 0}},
    .sweeps = 4,
    .expense = 1,
    .why_invalid = why_invalid,
    .choose = choose,
    .finish = finish,
    .accept_equivalent = accept_equivalent,
};

const operation operation_segmented_reduce = {
    .declared = {.name = "segmented_reduce",
                 .summary = "combines the values between each offset and the next",
                 .signature = "values: T[...], offsets: I[S+1] -> values: T[...@S]",
                 .types = "T: " ALL_TYPES "; I: i32 i64",
                 .values = "offsets: offsets(length)",
                 .empty = "... S"},
    .params = {COMBINE_PARAM(fold_combines), AXIS_PARAM, NAN_PARAMS, INIT_PARAMS},
    FOLD_FEATURES,
    .adjust_outputs = fold_adjust_outputs,
    .hooks = &hooks,
    .overhead = "6",
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan")},
};
