#include "harness/cases/case.h"

#include "harness/cases/experiment.h"

static const char *const layouts[] = {"dense",    "stepped",  "reversed",   "broadcast", "mixed",
                                      "padded",   "pitched",  "transposed", "flipped",   "smeared",
                                      "permuted", "mirrored", "sliced",     "repeated",  NULL};

static const setting_spec settings[SETTING_COUNT] = {
    [SET_FILL] = {"fill",
                  WORDS("ones", "zeros", "positive", "negative", "small", "sparse", "ramp",
                        "falling", "saw", "falling_saw", "ties", "scaled", "close", "low_half",
                        "byte", "wide", "rounded", "distant", "subnormal", "landmarks"),
                  0},
    [SET_MARK] = {"mark",
                  WORDS("none", "zero", "high", "low", "highest", "lowest", "extremes", "nzero",
                        "zeros", "inf", "ninf", "nan", "nnan", "nans", "mixed"),
                  0},
    [SET_WHERE] = {"where",
                   WORDS("at", "last", "all", "head", "tail", "twice", "period", "once", "sparse",
                         "half"),
                   0},
    [SET_AT] = {"at", NULL, INT64_C(1) << 40},
    [SET_LAYOUT] = {"layout", layouts, 0},
    [SET_OFFSET] = {"offset", NULL, MOST_OFFSET},
    [SET_OTHER_LAYOUT] = {"other_layout", layouts, 0},
    [SET_OTHER_OFFSET] = {"other_offset", NULL, MOST_OFFSET},
    [SET_OUT_OFFSET] = {"out_offset", NULL, MOST_OFFSET},
    [SET_OTHER_OUT_OFFSET] = {"other_out_offset", NULL, MOST_OFFSET},
    [SET_GUARD] = {"guard", guard_names, 0},
    [SET_STATE] = {"state",
                   WORDS("fresh", "twice", "after_other", "after_large", "after_sibling",
                         "after_many"),
                   0},
    [SET_LAUNCH] = {"launch", NULL, UINT32_MAX},
    [SET_SEED] = {"seed", NULL, INT64_MAX - 1},
};

domain domain_of(const request *call) {
    if (request_is(call, "combine", "sum")) return DOMAIN_SUM;
    return request_is(call, "combine", "product") ? DOMAIN_PRODUCT : call->op->domain;
}

setting_spec setting_spec_of(const operation *op, setting which) {
    if (which == SET_PATTERN || which == SET_PATTERN_2) {
        return op->patterns[which - SET_PATTERN];
    }
    return settings[which];
}

int setting_find(const operation *op, const char *name) {
    for (int i = 0; i < SETTING_COUNT; i++) {
        const char *known = setting_spec_of(op, i).name;
        if (known && g_ascii_strcasecmp(known, name) == 0) return i;
    }
    return -1;
}

int case_axis(const test_case *test) {
    const request *call = &test->request;
    if (call->op->works_on_rows) return request_main(call)->rank - 1;
    return operation_find_param(call->op, "axis") < 0 ? -1 : (int)request_number(call, "axis");
}

int64_t case_length(const test_case *test) {
    const tensor_desc *main = request_main(&test->request);
    const int axis = case_axis(test);
    return axis < 0 || axis >= main->rank ? desc_count(main) : main->shape[axis];
}

int64_t case_size(const test_case *test) {
    output_spec outputs[MAX_OUTPUTS];
    int64_t size = desc_count(request_main(&test->request));
    for (int i = request_outputs(&test->request, outputs) - 1; i >= 0; i--) {
        size = MAX(size, desc_count(&outputs[i].desc));
    }
    return size;
}

bool case_has_any(const test_case *test, bool (*is_of_sort)(setting which)) {
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (test->settings[which] && is_of_sort(which)) return true;
    }
    return false;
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

static const char *fill_why_invalid(const test_case *test) {
    const fill chosen = test->settings[SET_FILL];
    const request *call = &test->request;
    if (chosen >= FILL_ROUNDED && chosen <= FILL_SUBNORMAL &&
        seam_is_integer(request_main(call)->type)) {
        return "is for floats";
    }
    const domain use = domain_of(call);
    if (use != DOMAIN_SUM && use != DOMAIN_PRODUCT) return NULL;
    if (chosen == FILL_ROUNDED)
        return bound_is_tight(test) ? NULL : "is too long for a tight bound";
    if (is_far_from_one(chosen)) {
        const bool is_alone = use == DOMAIN_SUM && request_number(call, "init") == 0 &&
                              request_number(call, "nan_value") == 0;
        return is_alone ? NULL : "would not be exact";
    }
    const bool is_scaled_sum =
        chosen == FILL_SCALED && use == DOMAIN_SUM && !seam_is_integer(request_main(call)->type);
    return chosen >= FILL_RAMP && chosen <= FILL_BYTE && !is_scaled_sum ? "would overflow" : NULL;
}

static const char *mark_why_invalid(const test_case *test) {
    const mark chosen = test->settings[SET_MARK];
    const request *call = &test->request;
    if (chosen >= MARK_NZERO && seam_is_integer(request_main(call)->type)) return "is for floats";
    const bool tests_truth = request_is(call, "combine", "count") ||
                             request_is(call, "combine", "all") ||
                             request_is(call, "combine", "any");
    if (chosen >= MARK_NAN && request_is(call, "nan", "none") && !tests_truth) {
        return "breaks nan=none";
    }
    const bool is_finite = chosen == MARK_HIGH || chosen == MARK_LOW;
    return is_finite && is_far_from_one(test->settings[SET_FILL]) && domain_of(call) == DOMAIN_SUM
               ? "would not be exact"
               : NULL;
}

static const char *layout_why_invalid(const test_case *test, int input, layout chosen) {
    if (input >= test->request.input_count) return "has no input to apply to";
    if (chosen >= LAYOUT_PADDED && test->request.inputs[input].rank < 2) return "needs rank 2";
    return chosen != LAYOUT_DENSE && request_overwrites(&test->request, input)
               ? "must be dense in place"
               : NULL;
}

static bool has_second_output(const test_case *test) {
    output_spec outputs[MAX_OUTPUTS];
    return request_outputs(&test->request, outputs) > 1;
}

static const char *common_why_invalid(const test_case *test, setting which) {
    const int main = test->request.op->main_input;
    switch (which) {
    case SET_FILL: return fill_why_invalid(test);
    case SET_MARK: return mark_why_invalid(test);
    case SET_WHERE: return test->settings[SET_MARK] == MARK_NONE ? "needs a mark" : NULL;
    case SET_LAYOUT: return layout_why_invalid(test, main, test->settings[which]);
    case SET_OTHER_LAYOUT: return layout_why_invalid(test, 1 - main, test->settings[which]);
    case SET_OTHER_OFFSET: return layout_why_invalid(test, 1 - main, LAYOUT_DENSE);
    case SET_OTHER_OUT_OFFSET: return has_second_output(test) ? NULL : "has no output to apply to";
    default: return NULL;
    }
}

const char *case_why_invalid(const test_case *test, setting which) {
    if (test->settings[which] == 0) return NULL;
    const char *why_invalid = common_why_invalid(test, which);
    const operation *knows = test->request.op;
    return why_invalid || !knows->why_invalid ? why_invalid : knows->why_invalid(test, which);
}

bool case_repair(test_case *test) {
    const operation *knows = test->request.op;
    if (request_number(&test->request, "axis") >= case_main(test)->rank) {
        request_set(&test->request, "axis", case_main(test)->rank - 1);
    }
    if (knows->shape_other) knows->shape_other(test);
    if (!request_repair(&test->request)) return false;
    for (int i = 0; i < SETTING_COUNT; i++) {
        if (case_why_invalid(test, i) == NULL) continue;
        test->settings[i] = 0;
        if (knows->shape_other) knows->shape_other(test);
    }
    return true;
}
