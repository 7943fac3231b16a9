/* Equality and hashing of whole calls. */
#include "harness/ops/request.h"
#include "tests/unit.h"

#include <seam/reference.h>

typedef struct sample {
    float values[2];
    bound_call bound;
} sample;

static const seam_call *make(sample *into, const operation *op, float first, double nan_value) {
    request call = request_of(op);
    assert_true(request_parse_param(&call, "nan", "replace", NULL));
    request_set(&call, "nan_value", nan_value);
    assert_true(request_complete_for(&call, &(tensor){desc_vector(SEAM_F32, 2), NULL}, 1, NULL));
    *into = (sample){.values = {first, 1}};
    const tensor input = {call.inputs[0], (char *)into->values}, no_output = {0};
    request_bind_host(&call, &input, &no_output, &into->bound);
    return &into->bound.call;
}

static void assert_likeness(const seam_call *a, const seam_call *b, bool are_equal) {
    assert_int_equal(seam_calls_equal(a, b), are_equal);
    assert_int_equal(seam_call_hash(a) == seam_call_hash(b), are_equal);
}

TEST(nans_and_zeros_have_one_spelling) {
    sample a, b;
    assert_likeness(make(&a, operation_named("scan"), NAN, NAN),
                    make(&b, operation_named("scan"), -NAN, -NAN), true);
    assert_likeness(make(&a, operation_named("scan"), 0.0F, 0.0),
                    make(&b, operation_named("scan"), -0.0F, -0.0), true);
}

TEST(name_parameters_and_elements_all_count) {
    sample a, b;
    const seam_call *first = make(&a, operation_named("scan"), 2, 3);
    assert_likeness(first, make(&b, operation_named("reduce"), 2, 3), false);
    assert_likeness(first, make(&b, operation_named("scan"), 2, NAN), false);
    assert_likeness(first, make(&b, operation_named("scan"), 4, 3), false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nans_and_zeros_have_one_spelling),
        cmocka_unit_test(name_parameters_and_elements_all_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
