#include "harness/ops/builtin/pair.h"

static const char *atol_rule(const request *call) {
    const double atol = request_number(call, "atol");
    if (atol != 0 && seam_is_integer(call->inputs[0].type)) return "atol must be 0 for integers";
    return atol >= 0 ? NULL : "atol must be 0 or more";
}

static void choose(test_case *test, const case_goal *wanted, rng *random) {
    static const double tolerances[] = {0.5, 2, 0x1p-6, 4, 0x1p-160};
    const bool is_float = !seam_is_integer(test->request.inputs[0].type);
    const bool is_tolerant = is_float && wanted->aim == AIM_FREE && rng_chance(random, 35);
    const double atol = RNG_PICK(random, tolerances);
    if (is_tolerant)
        request_set(&test->request, "atol",
                    type_holds(test->request.inputs[0].type, atol) ? atol : 1);
    pair_choose(test, wanted, random);
    if (is_tolerant && rng_chance(random, 40)) {
        test->settings[SET_PATTERN] = rng_chance(random, 50) ? PAIR_NEAR : PAIR_FAR;
    }
}

static const workload workloads[] = {
    {"equal.f32", "equal tensors, so all is read", "equal/f32+f32/N/fill=wide", ONE_LINE, true},
    {0},
};

static const exact_hooks hooks = {
    .shape_other = pair_shape,
    .patterns = {{"pair", pair_relations, 0}},
    .domain = DOMAIN_MOVE,
    .takes_pair = true,
    .sweeps = 3,
    .expense = 1,
    .why_invalid = pair_why_invalid,
    .choose = choose,
    .finish = pair_finish,
};

const operation operation_equal = {
    .declared = {.name = "equal",
                 .summary = "whether two tensors agree in type, shape and elements",
                 .signature = "a: T[...], b: U[*] -> equal: u8[1]",
                 .types = "T: " ALL_TYPES "; U: " ALL_TYPES,
                 .empty = "..."},
    .params = {{"atol", PARAM_REAL, .rule = atol_rule}},
    CLASSIC_RANKS(1),
    .default_type = SEAM_F32,
    .classic = true,
    .hooks = &hooks,
    .benchmarks = {.workloads = workloads, .control = "equal/f32+f32/N/fill=wide,pair=last"},
};
