#include "harness/cases/generate/generate.h"

static const char *why_invalid(const test_case *test, int which) {
    const mark chosen = test->settings[SET_MARK];
    if (which != SET_MARK) return NULL;
    if (chosen == MARK_HIGHEST || chosen == MARK_LOWEST || chosen == MARK_EXTREMES ||
        chosen == MARK_MIXED) {
        return "would overflow";
    }
    return mark_is_not_finite(chosen) && seam_is_complex(test->request.inputs[0].type)
               ? "is not finite, as complex inputs are"
               : NULL;
}

/* Along an extent of 1, anything goes where the input is not finite. */
static void accept_equivalent(const experiment *data, const tensor *observed,
                              const tensor *expected) {
    const tensor_desc *shape = &data->inputs[0].desc;
    const line in = tensor_flat(&data->inputs[0]);
    for (int output = 0; output < 2; output++) {
        for (int64_t i = 0; shape->shape[shape->rank - 2 + output] == 1 && i < in.length; i++) {
            if (isfinite(line_get(in, i).real)) continue;
            line_move(tensor_flat(&expected[output]), i, tensor_flat(&observed[output]), i);
        }
    }
}

static const workload workloads[] = {
    {"gradient.f32", "a square image", "gradient/f32/N/fill=wide", NEAR_SQUARE, true},
    {"gradient.f32.transposed", "stored by columns", "gradient/f32/N/fill=wide,layout=transposed",
     NEAR_SQUARE, false},
    {0},
};

static const exact_hooks hooks = {
    .domain = DOMAIN_DIFFERENCE,
    .sweeps = 1,
    .expense = 2,
    .why_invalid = why_invalid,
    .accept_equivalent = accept_equivalent,
};

const operation operation_gradient = {
    .declared = {.name = "gradient",
                 .summary = "central differences along the last two axes",
                 .signature = "values: T[...] -> down: T[...], across: T[...]",
                 .types = "T: f32 f64 c64 c128",
                 .empty = "..."},
    CLASSIC_RANKS(2),
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads},
};
