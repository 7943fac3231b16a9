/* Keeps sums and products exact and in range, whatever the order of evaluation. Any partial sum
 * lies between the sum of the negative terms and that of the positive ones, and any partial product
 * between the product of the factors below 1 and that of those above. */
#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"

/* What a line or a run may still take. */
typedef struct allowance {
    uint64_t whole[2];  /* an integer sum, upward and downward; or an integer product */
    double real[2][2];  /* a float sum, by part and by direction */
    double up, down;    /* a float product, */
    double significand; /* and the digits that it has left */
} allowance;

typedef struct exact_limits {
    seam_fold fold;
    seam_type input;
    bool is_exact;
    allowance fresh;
} exact_limits;

/* The integer type whose range no partial result may leave. */
static seam_type range_type(const request *call) {
    const seam_type output = fold_output(call).type;
    return output == SEAM_U64 && seam_is_signed(request_main(call)->type) ? SEAM_I64 : output;
}

double sum_budget(const test_case *test) {
    const exact_hooks *hooks = test->request.op->hooks;
    if (hooks->sum_budget) return hooks->sum_budget(&test->request);
    const seam_type type = range_type(&test->request);
    if (!seam_is_integer(type)) return ldexp(1, type_digits(type));
    return seam_is_signed(type) ? ldexp(1, type_digits(type)) - 1 : INFINITY;
}

/* Every term of a float sum is a multiple of this. */
static double quantum(const test_case *test, const seam_fold *fold) {
    const seam_type type = request_main(&test->request)->type;
    if (test->settings[SET_FILL] == FILL_DISTANT) return distant_scale(test);
    if (test->settings[SET_FILL] == FILL_SUBNORMAL) {
        return ldexp(1, 2 - type_max_exponent(type) - type_digits(type));
    }
    const bool is_whole =
        fold->init == floor(fold->init) && fold->nan_value == floor(fold->nan_value);
    return is_whole && test->settings[SET_FILL] != FILL_SCALED ? 1 : 0.125;
}

static bool afford_integer(seam_combine combine, allowance *left, bool is_negative, uint64_t bits) {
    const uint64_t magnitude = is_negative ? -bits : bits;
    uint64_t *room = &left->whole[combine == SEAM_SUM && is_negative];
    if (magnitude > *room) return false;
    if (combine == SEAM_SUM) {
        *room -= magnitude;
    } else if (magnitude > 1) {
        *room /= magnitude;
    }
    return true;
}

static bool afford_terms(allowance *left, number x) {
    const double terms[] = {isfinite(x.real) ? x.real : 0, isfinite(x.imaginary) ? x.imaginary : 0};
    double *rooms[] = {&left->real[0][terms[0] < 0], &left->real[1][terms[1] < 0]};
    if (fabs(terms[0]) > *rooms[0] || fabs(terms[1]) > *rooms[1]) return false;
    *rooms[0] -= fabs(terms[0]);
    *rooms[1] -= fabs(terms[1]);
    return true;
}

static bool afford_factor(allowance *left, double x, bool is_exact) {
    const double magnitude = fabs(x);
    if (magnitude == 1 || magnitude == 0 || !isfinite(x)) return true;
    int exponent = 0;
    const uint64_t digits = (uint64_t)ldexp(frexp(magnitude, &exponent), 53);
    const double odd = is_exact ? (double)(digits >> __builtin_ctzll(digits)) : 1;
    double *room = magnitude > 1 ? &left->up : &left->down;
    const double growth = magnitude > 1 ? magnitude : 1 / magnitude;
    if (growth > *room || odd > left->significand) return false;
    *room /= growth;
    const uint64_t digits_left = (uint64_t)left->significand / (uint64_t)odd;
    if (is_exact) left->significand = (double)digits_left;
    return true;
}

static bool afford(const exact_limits *limits, allowance *left, number x) {
    if (seam_is_integer(limits->input)) {
        const bool is_negative = seam_is_signed(limits->input) && (int64_t)x.integer < 0;
        return afford_integer(limits->fold.combine, left, is_negative, x.integer);
    }
    if (limits->fold.nan == SEAM_NAN_REPLACE && number_is_nan(x))
        x = (number){.real = limits->fold.nan_value};
    return limits->fold.combine == SEAM_SUM ? afford_terms(left, x)
                                            : afford_factor(left, x.real, limits->is_exact);
}

static exact_limits exact_limits_of(const test_case *test) {
    exact_limits made = {
        .fold = request_fold(&test->request),
        .input = request_main(&test->request)->type,
        .is_exact = test->settings[SET_FILL] != FILL_ROUNDED,
    };
    const seam_type type = range_type(&test->request);
    const double range = ldexp(1, type_max_exponent(type) - 2);
    const double room = made.is_exact ? sum_budget(test) * quantum(test, &made.fold) : range;
    const uint64_t highest = number_highest(type).integer;
    made.fresh = (allowance){{highest, highest + 1},
                             {{room, room}, {room, room}},
                             range,
                             range,
                             ldexp(1, type_digits(type)) - 1};
    if (!made.fold.has_init) return made;
    const number init = number_from_real(type, made.fold.init);
    const bool fits = seam_is_integer(type) ? afford_integer(made.fold.combine, &made.fresh,
                                                             made.fold.init < 0, init.integer)
                                            : afford(&made, &made.fresh, init);
    if (!fits) made.fresh = (allowance){0};
    return made;
}

void keep_fold_exact(const test_case *test, const tensor *values, const tensor *keys) {
    const domain use = domain_of(&test->request);
    if ((use != DOMAIN_SUM && use != DOMAIN_PRODUCT) || isinf(sum_budget(test))) return;
    const exact_limits rule = exact_limits_of(test);
    const number identity = number_from_real(rule.input, use == DOMAIN_PRODUCT);
    const int axis = rule.fold.axis;
    /* A broadcast line takes its last element everywhere, so that one must fit the whole line. */
    const bool has_runs = keys && broadcast_axis(test, test->request.op->main_input) != axis;
    const line labels = tensor_flat(has_runs ? keys : values);
    for (int64_t l = 0; desc_count(&values->desc) && l < tensor_line_count(values, axis); l++) {
        const line along = tensor_line(values, axis, l);
        allowance left = rule.fresh;
        for (int64_t i = 0; i < along.length; i++) {
            if (has_runs && i && line_get(labels, i).integer != line_get(labels, i - 1).integer) {
                left = rule.fresh;
            }
            if (!afford(&rule, &left, line_get(along, i))) line_set(along, i, identity);
        }
    }
}
