/* Inputs whose rows have an order: sorted values, offsets, and distinct indices. */
#include "harness/cases/generate/declared.h"

/* NaNs come last, as in NumPy. */
static int compare_elements(const void *left, const void *right, void *type_pointer) {
    const seam_type type = *(const seam_type *)type_pointer;
    const number a = number_load(type, left), b = number_load(type, right);
    if (number_is_nan(a) || number_is_nan(b)) return number_is_nan(a) - number_is_nan(b);
    return number_is_less(type, b, a) - number_is_less(type, a, b);
}

/* The start of a Fisher-Yates shuffle of 0 ... count - 1, or the two plain orders. */
static void permute(line row, int64_t *all, int64_t count, declared_fill chosen, rng *random) {
    for (int64_t i = 0; i < row.length; i++) {
        const int64_t other = rng_between(random, i, count - 1), picked = all[other];
        all[other] = all[i];
        all[i] = picked;
        line_set_integer(row, i,
                         chosen == DECLARED_RAMP      ? i
                         : chosen == DECLARED_FALLING ? count - 1 - i
                                                      : picked);
    }
}

bool declared_order_rows(const test_case *test, int input, const tensor *values) {
    const value_spec *spec = &operation_input(test->request.op, input)->values;
    const bool rises = spec->kind == VALUES_OFFSETS || spec->kind == VALUES_PARTITION;
    const bool permutes = spec->kind == VALUES_PERMUTATION;
    if ((!rises && !permutes && !spec->is_sorted) || desc_count(&values->desc) == 0) return true;
    seam_type type = values->desc.type;
    const int64_t high = (int64_t)input_range(&test->request, input).high;
    g_autofree int64_t *all = permutes ? g_try_new(int64_t, high + 1) : NULL;
    if (permutes && all == NULL) return false;
    for (int64_t i = 0; permutes && i <= high; i++) all[i] = i;

    const declared_fill chosen = case_input_setting(test, input, SET_FILL);
    rng random = {input_stream(test, input, STREAM_PATTERN), 0};
    line row = tensor_flat(values);
    const char *end = line_at(row, row.length);
    if (values->desc.rank > 0) row.length = values->desc.shape[values->desc.rank - 1];
    for (; row.start < end; row.start = line_at(row, row.length)) {
        if (permutes) permute(row, all, high + 1, chosen, &random);
        if (rises || spec->is_sorted)
            qsort_r(row.start, (size_t)row.length, (size_t)row.step, compare_elements, &type);
        /* Offsets mostly cover everything, but need not. */
        if (rises && (spec->kind == VALUES_PARTITION || chosen == DECLARED_RANDOM ||
                      rng_chance(&random, 60))) {
            line_set_integer(row, row.length - 1, (uint64_t)high);
            line_set_integer(row, 0, 0);
        }
    }
    return true;
}
