/* What `combine`, `nan` and `init` mean: a running result that takes one element at a time. */
#ifndef SEAM_REFERENCE_FOLD_H
#define SEAM_REFERENCE_FOLD_H

#include "reference/reference.h"

#include <seam/fold.h>

typedef struct running {
    number value;
    bool saw_number; /* an element that is not NaN, or `init` */
    bool saw_nan;
} running;

static inline number fold_identity(seam_combine combine, seam_type type) {
    const bool is_integer = seam_is_integer(type);
    switch (combine) {
    case SEAM_PRODUCT:
    case SEAM_ALL: return number_from_real(type, 1);
    case SEAM_MIN: return is_integer ? number_highest(type) : number_from_real(type, INFINITY);
    case SEAM_MAX: return is_integer ? number_lowest(type) : number_from_real(type, -INFINITY);
    default: return number_from_real(type, 0);
    }
}

/* `type` is the output's. */
static inline running fold_start(const seam_fold *fold, seam_type type) {
    if (fold->has_init) return (running){number_from_real(type, fold->init), true, false};
    return (running){fold_identity(fold->combine, type), false, false};
}

/* Combines a partial result with the element `x` that follows it. `type` is the input's. Integers
 * wrap at 64 bits and floats are doubles; both narrow only when the result is stored. */
static inline number fold_combine(seam_combine combine, seam_type type, number so_far, number x) {
    switch (combine) {
    case SEAM_SUM:
        return (number){so_far.integer + x.integer, so_far.real + x.real,
                        so_far.imaginary + x.imaginary};
    case SEAM_PRODUCT: return (number){so_far.integer * x.integer, so_far.real * x.real, 0};
    case SEAM_MIN: return isnan(x.real) || number_is_less(type, x, so_far) ? x : so_far;
    case SEAM_MAX: return isnan(x.real) || number_is_less(type, so_far, x) ? x : so_far;
    case SEAM_COUNT: return (number){.integer = so_far.integer + !number_is_zero(x)};
    case SEAM_ALL: return (number){.integer = so_far.integer && !number_is_zero(x)};
    case SEAM_ANY: return (number){.integer = so_far.integer || !number_is_zero(x)};
    default: return number_is_zero(x) ? so_far : x;
    }
}

/* Applies the `nan` rule to an input element. Returns false if it is to be left out. */
static inline bool fold_admits(const seam_fold *fold, number *x) {
    if (!number_is_nan(*x)) return true;
    if (fold->nan == SEAM_NAN_REPLACE) *x = (number){.real = fold->nan_value};
    return fold->nan != SEAM_NAN_SKIP && fold->nan != SEAM_NAN_SKIP_UNLESS_ALL;
}

static inline void fold_take(const seam_fold *fold, running *result, seam_type type, number x) {
    if (fold_admits(fold, &x)) {
        result->value = fold_combine(fold->combine, type, result->value, x);
        result->saw_number = true;
    } else {
        result->saw_nan = true;
    }
}

static inline number fold_result(const seam_fold *fold, const running *result) {
    const bool only_nans = result->saw_nan && !result->saw_number;
    return fold->nan == SEAM_NAN_SKIP_UNLESS_ALL && only_nans ? (number){.real = NAN}
                                                              : result->value;
}

/* Takes `x`, and returns what a scan writes at its position. */
static inline number fold_scan(const seam_fold *fold, running *result, seam_type type, number x) {
    const number before = result->value;
    fold_take(fold, result, type, x);
    return fold->exclusive ? before : fold_result(fold, result);
}

#endif
