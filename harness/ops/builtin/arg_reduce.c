#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static const char *shapes_rule(const request *call) {
    return request_length(call) > 0 ? NULL : "the axis must not be empty";
}

static int adjust_outputs(const request *call, output_spec *outputs, int count) {
    for (int i = 0; i < count; i++) outputs[i].desc.shape[request_axis(call)] = 1;
    return count;
}

/* A second mark at the end makes a tie that reaches across blocks. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    fold_choose(test, wanted, random);
    const bool is_tied = wanted->aim == AIM_END ? wanted->pattern == 2 : rng_chance(random, 30);
    if (is_tied) test->settings[SET_WHERE] = WHERE_TWICE;
    if (wanted->aim != AIM_DEPTH || !request_is(&test->request, "ties", "first")) return;
    /* Ties all along each line, so that every thread and every block meets some. */
    if (case_main(test)->rank > 1) {
        test->settings[SET_FILL] = FILL_POSITIVE;
        test->settings[SET_MARK] = MARK_NONE;
    } else if (rng_chance(random, 70)) {
        test->settings[SET_WHERE] = rng_chance(random, 50) ? WHERE_TAIL : WHERE_PERIOD;
    }
}

/* With nan=skip, no slice may be all NaN. */
static void finish(const test_case *test, const tensor *inputs) {
    if (!request_is(&test->request, "nan", "skip")) return;
    for (int64_t l = 0; l < tensor_line_count(&inputs[0], case_axis(test)); l++) {
        const line along = tensor_line(&inputs[0], case_axis(test), l);
        int64_t i = 0;
        while (i < along.length && number_is_nan(line_get(along, i))) i++;
        if (i == along.length) line_set(along, i - 1, number_from_real(along.type, 1));
    }
}

/* With ties=any, an index is right if it points at a value like the expected one. */
static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    if (!request_is(&data->request, "ties", "any")) return;
    const line got = tensor_flat(&observed[1]), wanted = tensor_flat(&expected[1]);
    for (int64_t l = 0; l < got.length; l++) {
        const line along =
            tensor_line(&data->inputs[0], (int)request_number(&data->request, "axis"), l);
        const uint64_t index = line_get(got, l).integer;
        if (index < (uint64_t)along.length &&
            number_is_same(line_get(along, index), line_get(tensor_flat(&expected[0]), l))) {
            line_move(wanted, l, got, l);
        }
    }
}

static const workload workloads[] = {
    {"arg_reduce.max.f32", "one line of random bits",
     "arg_reduce/f32/N/combine=max,nan=none/fill=wide", ONE_LINE, true},
    {"arg_reduce.max.f32.rising", "each tile holds a new maximum",
     "arg_reduce/f32/N/combine=max,nan=none/fill=ramp", ONE_LINE, false},
    {"arg_reduce.max.f32.rows", "along rows of 16",
     "arg_reduce/f32/N/combine=max,axis=1,nan=none/fill=wide", 16, false},
    {"arg_reduce.max.f32.rows4096", "along rows of 4096",
     "arg_reduce/f32/N/combine=max,axis=1,nan=none/fill=wide", 4096, false},
    {"arg_reduce.max.f32.columns", "down the columns of a square",
     "arg_reduce/f32/N/combine=max,axis=0,nan=none/fill=wide", NEAR_SQUARE, false},
    {"arg_reduce.max.f16", "one line of random bits",
     "arg_reduce/f16/N/combine=max,nan=none/fill=wide", ONE_LINE, false},
    {"arg_reduce.min.f64", "one line of random bits",
     "arg_reduce/f64/N/combine=min,nan=none/fill=wide", ONE_LINE, false},
    {0},
};

static const exact_hooks hooks = {
    FOLD_HOOKS,       .sweeps = 3,      .expense = 1,
    .choose = choose, .finish = finish, .accept_equivalent = accept_equivalent,
};

const operation operation_arg_reduce = {
    .declared = {.name = "arg_reduce",
                 .summary = "the least or greatest value along an axis, and where it is",
                 .signature = "values: T[...] -> values: T[...], indices: i64[...]",
                 .types = "T: " REAL_TYPES,
                 .empty = "..."},
    .params = {COMBINE_PARAM(WORDS("min", "max")),
               AXIS_PARAM,
               {"nan", PARAM_WORD, WORDS("propagate", "skip", "none"), .rule = fold_nan_rule},
               {"ties", PARAM_WORD, .words = WORDS("first", "any")}},
    FOLD_FEATURES,
    .shapes_rule = shapes_rule,
    .adjust_outputs = adjust_outputs,
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan", "ties")},
};
