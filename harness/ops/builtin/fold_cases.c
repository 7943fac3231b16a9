#include "harness/ops/builtin/fold_cases.h"

#include "harness/ops/builtin/fold_rules.h"

domain fold_domain(const request *call) {
    const seam_combine combine = request_combine(call);
    return combine == SEAM_SUM       ? DOMAIN_SUM
           : combine == SEAM_PRODUCT ? DOMAIN_PRODUCT
                                     : DOMAIN_ORDER;
}

bool fold_takes_nan(const request *call) {
    const seam_combine combine = request_combine(call);
    return combine == SEAM_COUNT || combine == SEAM_ALL || combine == SEAM_ANY ||
           nan_rule_takes_nan(call);
}

/* Rounded cases need n * n * u <= 1/16, so that the bound still sees a dropped element. */
static bool bound_is_tight(const test_case *test) {
    const request *call = &test->request;
    const seam_type input = request_main(call)->type;
    const seam_type output = call->out_type == DEFAULT_TYPE ? seam_accumulator(input) : input;
    const double terms = (double)case_length(test) + request_number(call, "has_init");
    return terms * terms <= ldexp(1, type_digits(output) - 4);
}

static bool is_far_from_one(fill chosen) {
    return chosen == FILL_DISTANT || chosen == FILL_SUBNORMAL;
}

static const char *why_fill_is_invalid(const test_case *test, domain use) {
    const request *call = &test->request;
    switch (test->settings[SET_FILL]) {
    case FILL_ROUNDED: return bound_is_tight(test) ? NULL : "is too long for a tight bound";
    case FILL_DISTANT:
    case FILL_SUBNORMAL:
        return use == DOMAIN_SUM && request_number(call, "init") == 0 &&
                       request_number(call, "nan_value") == 0
                   ? NULL
                   : "would not be exact";
    case FILL_SCALED:
        return use == DOMAIN_SUM && !seam_is_integer(request_main(call)->type) ? NULL
                                                                               : "would overflow";
    case FILL_RAMP:
    case FILL_FALLING:
    case FILL_SAW:
    case FILL_FALLING_SAW:
    case FILL_TIES:
    case FILL_CLOSE:
    case FILL_LOW_HALF:
    case FILL_BYTE: return "would overflow";
    default: return NULL;
    }
}

const char *fold_why_invalid(const test_case *test, int which) {
    if (which != SET_FILL && which != SET_MARK) return NULL;
    const domain use = fold_domain(&test->request);
    if (which == SET_FILL) return use == DOMAIN_ORDER ? NULL : why_fill_is_invalid(test, use);
    const bool is_finite =
        test->settings[SET_MARK] == MARK_HIGH || test->settings[SET_MARK] == MARK_LOW;
    return is_finite && is_far_from_one(test->settings[SET_FILL]) && use == DOMAIN_SUM
               ? "would not be exact"
               : NULL;
}

/* Mostly values that are no identity, so that an init combined twice or not at all shows. */
static double draw_init(const test_case *test, const case_goal *wanted, rng *random) {
    static const double sums[] = {1, 3, -7, 10, 0, 0x1p40 + 1, 0.625};
    static const double products[] = {2, 3, -1, -2, 0, 1, 0.5};
    static const double orders[] = {5,          -5,      50,         0,        120,       -120,
                                    0x1p40 + 1, -0x1p31, 0x1p31 - 1, INFINITY, -INFINITY, 0.625};
    const bool is_free = wanted->aim == AIM_FREE;
    switch (request_combine(&test->request)) {
    case SEAM_SUM: return sums[rng_below(random, is_free ? G_N_ELEMENTS(sums) : 4)];
    case SEAM_PRODUCT: return products[rng_below(random, is_free ? G_N_ELEMENTS(products) : 4)];
    case SEAM_COUNT: return (double)rng_between(random, 0, 1000);
    case SEAM_ALL: return is_free ? (double)rng_below(random, 2) : 1;
    case SEAM_ANY: return is_free ? (double)rng_below(random, 2) : 0;
    /* At the ends of fill=positive, so that it shows in a scan and yet loses to the mark. */
    case SEAM_MIN: return is_free ? RNG_PICK(random, orders) : 1;
    case SEAM_MAX: return is_free ? RNG_PICK(random, orders) : 100;
    default: return orders[rng_below(random, is_free ? G_N_ELEMENTS(orders) : 4)];
    }
}

static void choose_reals(test_case *test, const case_goal *wanted, rng *random) {
    request *call = &test->request;
    if (request_number(call, "has_init")) {
        const double init = draw_init(test, wanted, random);
        const seam_type type = fold_output(call).type;
        request_set(call, "init", type_holds(type, init) ? init : 3);
    }
    if (request_is(call, "nan", "replace")) {
        static const double stand_ins[] = {2, -1, 3, 0, 1, 0.5, 0x1p11 + 1, 0x1p24 + 1};
        const double value = RNG_PICK(random, stand_ins);
        request_set(call, "nan_value", type_holds(request_main(call)->type, value) ? value : 3);
    }
}

/* A background that leaves the result open, and a mark that decides it. */
static void make_decisive(test_case *test, const case_goal *wanted, rng *random) {
    const seam_combine combine = request_combine(&test->request);
    int64_t *settings = test->settings;
    const bool is_scan = operation_find_param(test->request.op, "exclusive") >= 0;
    if (combine == SEAM_SUM || combine == SEAM_PRODUCT) return; /* every element counts already */
    if (combine == SEAM_COUNT) {
        settings[SET_FILL] = rng_chance(random, 50) ? FILL_POSITIVE : FILL_SMALL;
        settings[SET_MARK] = MARK_HIGH;
    } else if (combine == SEAM_ANY || combine == SEAM_LAST_NONZERO) {
        const bool is_sparse = combine == SEAM_LAST_NONZERO && rng_chance(random, 60);
        settings[SET_FILL] = is_sparse ? FILL_SPARSE : FILL_ZEROS;
        settings[SET_MARK] = MARK_HIGH;
    } else {
        const fill rising = combine == SEAM_MAX ? FILL_RAMP : FILL_FALLING;
        const bool rises = is_scan && wanted->aim == AIM_DEPTH && rng_chance(random, 30);
        settings[SET_FILL] = rises ? rising : FILL_POSITIVE;
        settings[SET_MARK] = combine == SEAM_MAX   ? MARK_HIGH
                             : combine == SEAM_MIN ? MARK_LOW
                                                   : MARK_ZERO;
    }
    settings[SET_WHERE] = wanted->aim == AIM_END ? WHERE_LAST : WHERE_AT;
    if (wanted->aim == AIM_DEPTH && rng_chance(random, 40)) settings[SET_WHERE] = WHERE_LAST;
}

/* A mark in every line would give all lines the same result, and hide their being mixed up. */
static void tell_lines_apart(test_case *test, rng *random) {
    const seam_combine combine = request_combine(&test->request);
    if (combine == SEAM_ALL || combine == SEAM_ANY) test->settings[SET_WHERE] = WHERE_ONCE;
    if (combine != SEAM_MIN && combine != SEAM_MAX) return;
    test->settings[SET_FILL] = rng_chance(random, 80) ? FILL_WIDE : FILL_BYTE;
    test->settings[SET_MARK] = MARK_NONE;
}

void fold_choose(test_case *test, const case_goal *wanted, rng *random) {
    choose_reals(test, wanted, random);
    if (wanted->aim != AIM_FREE || rng_chance(random, 15)) make_decisive(test, wanted, random);
    if (wanted->aim == AIM_DEPTH && case_main(test)->rank > 1 && rng_chance(random, 60)) {
        tell_lines_apart(test, random);
    }
}

void fold_finish(const test_case *test, const tensor *inputs) {
    keep_fold_exact(test, &inputs[0], NULL);
}
