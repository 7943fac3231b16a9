#include "harness/ops/builtin/moved_cases.h"

static const char *first_rule(const request *call) {
    return request_axis(call) < call->batch_rank ? NULL : "first must be less than the rank";
}

static const char *second_rule(const request *call) {
    const double second = request_number(call, "second");
    if (second >= call->batch_rank) return "second must be less than the rank";
    return second == request_axis(call) ? "first and second must differ" : NULL;
}

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    const int first = request_axis(call), second = (int)request_number(call, "second");
    outputs[0].desc.shape[first] = call->batch[second];
    outputs[0].desc.shape[second] = call->batch[first];
    return count;
}

/* The first three patterns take each other axis in turn. The next three take the longest, since
 * swapping a short one moves little. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    request *call = &test->request;
    const int first = request_axis(call), rank = call->batch_rank;
    int second = (first + 1 + wanted->pattern % (rank - 1)) % rank;
    const bool takes_longest = wanted->pattern % 6 >= 3;
    for (int axis = 0; axis < rank && takes_longest; axis++) {
        if (axis != first && call->batch[axis] > 2 * call->batch[second]) second = axis;
    }
    request_set(call, "second", second);
    choose_unlike_elements(test, 0, wanted, random);
}

static const workload workloads[] = {
    {"transpose.f32", "a square", "transpose/f32/{shape}/values.fill=wide", NEAR_SQUARE, true},
    {"transpose.f32.rows", "rows of 16", "transpose/f32/{shape}/values.fill=wide", 16, false},
    {"transpose.u8", "a square", "transpose/u8/{shape}/values.fill=wide", NEAR_SQUARE, false},
    {"transpose.f16", "a square", "transpose/f16/{shape}/values.fill=wide", NEAR_SQUARE, false},
    {"transpose.f32.heads", "the middle axes of B x 64 x 8 x 32",
     "transpose/f32/{rows}x64x8x32/first=1,second=2/values.fill=wide", 64 * 8 * 32, false},
    {0},
};

static const exact_hooks hooks = {
    .domain = DOMAIN_MOVE, .only_copies = true, .sweeps = 2, .expense = 1, .choose = choose};

const operation operation_transpose = {
    .declared = {.name = "transpose",
                 .summary = "a dense copy with two axes swapped",
                 .signature = "values: T[...] -> values: T[...]",
                 .types = "T: " ALL_TYPES,
                 .empty = "...",
                 .exact = "bits"},
    .params = {{"first", PARAM_INTEGER, .rule = first_rule},
               {"second", PARAM_INTEGER, .rule = second_rule}},
    .axis_param = "first",
    CLASSIC_RANKS(2),
    .adjust_outputs = adjust_outputs,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads},
};
