/* The parts of the generator for inputs that declare their values. */
#ifndef SEAM_CASES_GENERATE_DECLARED_H
#define SEAM_CASES_GENERATE_DECLARED_H

#include "harness/cases/generate/generate.h"

/* With no declared range, a float's magnitude lies between these. Its square then fits an f16. */
#define LEAST_MAGNITUDE 0x1p-9
#define MOST_MAGNITUDE 240.0

/* The ordinary values of one input in one call. Both ends are values of its type. */
typedef struct value_range {
    seam_type type; /* never complex */
    double low, high;
    bool is_default; /* the operation declares none */
} value_range;

value_range input_range(const request *call, int input);

/* The value of the range that is nearest to `value`. */
number range_nearest(const value_range *range, double value);

/* Whether the value is one of those that the input may hold beside its range. */
bool is_special_value(const value_spec *values, seam_type type, double value);

/* Fills the input as `chosen` says, from its own stream of the case's seed. */
void declared_fill_tensor(const test_case *test, int input, declared_fill chosen, uint64_t seed,
                          const tensor *values);

/* Turns each row of filled values into what the input's kind asks for: sorted, or distinct. */
bool declared_order_rows(const test_case *test, int input, const tensor *values);

#endif
