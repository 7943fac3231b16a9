/* The bound on a float sum or product: gamma(n) times the sum of magnitudes, or times the product,
 * where gamma(n) = nu / (1 - nu) (Higham, Accuracy and Stability of Numerical Algorithms). */
#include "harness/ops/builtin/fold_rounding.h"

#include "harness/ops/builtin/fold_cases.h"
#include "harness/ops/builtin/fold_rules.h"
#include "reference/fold.h"

#include <float.h>

static void wide_take(wide *total, seam_combine combine, double x) {
    total->terms++;
    total->value = combine == SEAM_SUM ? total->value + x : total->value * x;
    if (x == 0 || !isfinite(x)) return;
    int exponent = 0;
    const uint64_t significand = (uint64_t)ldexp(frexp(fabs(x), &exponent), DBL_MANT_DIG);
    const int zeros = __builtin_ctzll(significand);
    total->sides[x < 0] += fabs(x);
    total->lowest_bit = MIN(total->lowest_bit, exponent - DBL_MANT_DIG + zeros);
    total->odd *= (double)(significand >> zeros);
}

void bounder_start(bounder *bound) {
    const wide empty = {.value = bound->fold.combine == SEAM_PRODUCT, .lowest_bit = 2000, .odd = 1};
    bound->parts[0] = bound->parts[1] = empty;
    if (bound->fold.has_init) {
        wide_take(&bound->parts[0], bound->fold.combine, bound->fold.init);
        wide_take(&bound->parts[1], SEAM_SUM, 0);
    }
}

void bounder_take(bounder *bound, number x) {
    if (!fold_admits(&bound->fold, &x)) return;
    wide_take(&bound->parts[0], bound->fold.combine, x.real);
    wide_take(&bound->parts[1], SEAM_SUM, x.imaginary);
}

/* Past nu = 1/2 the quotient is useless, and the (1 + u)^n - 1 that it bounds takes over. */
static long double gamma_bound(double terms, int digits) {
    const long double growth = ldexpl(terms, -digits);
    return growth < 0.5L ? growth / (1 - growth) : expm1l(growth);
}

static double rounded(seam_type type, long double value) {
    return number_round(type, (number){.real = (double)value}).real;
}

static bool is_within(const bounder *bound, int part, seam_type output, double observed,
                      double expected) {
    const wide *truth = &bound->parts[part];
    if (real_is_same(observed, expected)) return true;
    if (!isfinite(observed) || !isfinite(expected)) return false;
    const bool is_sum = bound->fold.combine == SEAM_SUM;
    const bool is_exact = is_sum ? MAX(truth->sides[0], truth->sides[1]) <=
                                       ldexpl(1, truth->lowest_bit + bound->digits)
                                 : truth->odd < ldexp(1, bound->digits);
    if (is_exact) return observed == rounded(output, truth->value);
    const long double scale = is_sum ? truth->sides[0] + truth->sides[1] : fabsl(truth->value);
    const long double gamma =
        gamma_bound(truth->terms, bound->digits) + gamma_bound(truth->terms, LDBL_MANT_DIG);
    if (type_digits(output) == bound->digits)
        return fabsl(observed - truth->value) <= gamma * scale;
    return observed >= rounded(output, truth->value - gamma * scale) &&
           observed <= rounded(output, truth->value + gamma * scale);
}

void bounder_settle(const bounder *bound, line observed, line expected, int64_t i) {
    const number got = line_get(observed, i), wanted = line_get(expected, i);
    if (is_within(bound, 0, part_type(expected.type), got.real, wanted.real) &&
        is_within(bound, 1, part_type(expected.type), got.imaginary, wanted.imaginary)) {
        line_move(expected, i, observed, i);
    }
}

static bool ends_run(const tensor *keys, int64_t i, int64_t length) {
    if (i + 1 == length) return true;
    if (keys == NULL) return false;
    const line labels = tensor_flat(keys);
    return line_get(labels, i).integer != line_get(labels, i + 1).integer;
}

void accept_rounding(const experiment *data, const tensor *keys, bool is_scan,
                     const tensor *observed, const tensor *expected) {
    const domain use = domain_of(&data->request);
    if ((use != DOMAIN_SUM && use != DOMAIN_PRODUCT) || seam_is_integer(expected->desc.type))
        return;
    const tensor *values = &data->inputs[data->request.op->main_input];
    bounder bound = {.fold = request_fold(&data->request),
                     .digits = type_digits(expected->desc.type)};
    const int axis = bound.fold.axis;
    for (int64_t l = 0; l < tensor_line_count(values, axis); l++) {
        const line in = tensor_line(values, axis, l);
        const line got = tensor_line(observed, axis, l), wanted = tensor_line(expected, axis, l);
        bounder_start(&bound);
        for (int64_t i = 0, run = 0; i < in.length; i++) {
            if (is_scan && bound.fold.exclusive) bounder_settle(&bound, got, wanted, i);
            bounder_take(&bound, line_get(in, i));
            if (is_scan && !bound.fold.exclusive) bounder_settle(&bound, got, wanted, i);
            if (!ends_run(keys, i, in.length)) continue;
            if (!is_scan) bounder_settle(&bound, got, wanted, run++);
            bounder_start(&bound);
        }
    }
}
