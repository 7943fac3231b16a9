#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

static const char *shapes_rule(const request *call) {
    return call->inputs[0].shape[(int)request_number(call, "axis")] > 0
               ? NULL
               : "the axis must not be empty";
}

static int outputs(const request *call, output_spec *out) {
    tensor_desc chosen = call->inputs[0];
    chosen.shape[(int)request_number(call, "axis")] = 1;
    out[0] = (output_spec){.name = "values", .desc = chosen};
    chosen.type = SEAM_I64;
    out[1] = (output_spec){.name = "indices", .desc = chosen};
    return 2;
}

/* A second mark at the end makes a tie that reaches across blocks. */
static void choose(test_case *test, const case_goal *wanted, rng *random) {
    fold_choose(test, wanted, random);
    const bool is_tied = wanted->aim == AIM_END ? wanted->round == 2 : rng_chance(random, 30);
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
    {0},
};

const operation operation_arg_reduce = {
    .name = "arg_reduce",
    .summary = "the least or greatest value along an axis, and where it is",
    .inputs = {{"values", REAL_TYPES, 1, SEAM_MAX_RANK, false}},
    .params =
        {
            COMBINE_PARAM(WORDS("min", "max")),
            AXIS_PARAM,
            {"nan", PARAM_WORD, WORDS("propagate", "skip", "none"), fold_nan_rule, false},
            {"ties", PARAM_WORD, WORDS("first", "any"), NULL, false},
        },
    .shapes_rule = shapes_rule,
    .outputs = outputs,
    .domain = DOMAIN_ORDER,
    .default_type = SEAM_F32,
    .sweeps = 3,
    .expense = 1,
    .choose = choose,
    .finish = finish,
    .accept_equivalent = accept_equivalent,
    .benchmarks = {.workloads = workloads, .free_params = WORDS("nan", "ties")},
};
