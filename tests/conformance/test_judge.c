/* The judges take each freedom, and nothing past it. Each test alters the reference's answer. */
#include "harness/cases/experiment.h"
#include "tests/unit.h"

typedef void (*alteration)(const tensor *outputs, double by);

static bool accepts(const char *id, alteration alter, double by) {
    test_case test;
    g_auto(experiment) made = {0};
    g_auto(experiment) answered = {0};
    g_auto(verdict) outcome = {0};
    assert_true(case_parse(id, &test, NULL));
    assert_true(experiment_generate(&test, &made) && experiment_expect(&made, &outcome));
    assert_true(experiment_generate(&test, &answered) && experiment_expect(&answered, &outcome));
    alter(answered.expected, by);
    launched result = {0};
    memcpy(result.outputs, answered.expected, sizeof result.outputs);
    return experiment_judge(&made, NULL, &result, &outcome);
}

static void set_first(const tensor *outputs, double to) {
    const line all = tensor_flat(&outputs[0]);
    line_set(all, 0, number_from_real(all.type, to));
}

static void step_bits(line all, int64_t i, double steps) {
    line_set_integer(all, i, bits_load(all.type, line_at(all, i)) + (uint64_t)(int64_t)steps);
}

static void step_first(const tensor *outputs, double steps) {
    step_bits(tensor_flat(&outputs[0]), 0, steps);
}

static void step_last(const tensor *outputs, double steps) {
    const line all = tensor_flat(&outputs[0]);
    step_bits(all, all.length - 1, steps);
}

static void step_index(const tensor *outputs, double steps) {
    step_bits(tensor_flat(&outputs[1]), 0, steps);
}

/* Moves one sample from bin `from` to the bin below. */
static void move_down(const tensor *outputs, double from) {
    step_bits(tensor_flat(&outputs[0]), (int64_t)from, -1);
    step_bits(tensor_flat(&outputs[0]), (int64_t)from - 1, 1);
}

static void swap_values(const tensor *outputs, double unused __attribute__((unused))) {
    step_bits(tensor_flat(&outputs[1]), 0, 1);
    step_bits(tensor_flat(&outputs[1]), 1, -1);
}

TEST(an_exact_sum_allows_no_error_at_any_size) {
    assert_true(accepts("reduce/f32/100000/fill=small", step_first, 0));
    assert_false(accepts("reduce/f32/100000/fill=small", step_first, 1));
    assert_false(accepts("reduce/f64/9/combine=product/fill=small", step_first, 1));
    assert_false(accepts("reduce/i64/9/fill=wide", step_first, 1));
}

TEST(a_rounded_result_gets_the_bound_of_its_own_terms) {
    assert_true(accepts("scan/f32/1000/fill=rounded", step_last, 20));
    assert_false(accepts("scan/f32/1000/fill=rounded", step_first, 1));
    assert_false(accepts("reduce/f32/8/fill=rounded", step_first, 4000));
    assert_true(accepts("reduce/f32/100/combine=product/fill=rounded", step_first, 20));
    assert_false(accepts("reduce/f32/100/combine=product/fill=rounded", step_first, 250));
}

TEST(nan_and_infinity_must_match_in_kind) {
    assert_false(accepts("reduce/f32/50/fill=rounded", set_first, NAN));
    assert_false(accepts("reduce/f32/50/fill=rounded,mark=inf", set_first, -INFINITY));
    assert_false(accepts("reduce/f32/50/fill=rounded,mark=nan", set_first, 0));
    assert_true(accepts("reduce/f32/50/mark=nan", set_first, -NAN));
}

TEST(only_moved_data_keeps_the_sign_of_zero) {
    assert_true(accepts("reduce/f32/3/combine=max/fill=zeros", set_first, -0.0));
    assert_false(accepts("select/f32+u8/3/fill=zeros", set_first, -0.0));
}

TEST(what_lies_past_a_count_is_free) {
    assert_true(accepts("select/i32+u8/3/flags=last", step_last, 1));
    assert_false(accepts("select/i32+u8/3/flags=last", step_first, 1));
    assert_false(accepts("select/i32+u8/3/flags=last", step_index, 1e15));
}

TEST(a_sample_on_an_edge_is_in_doubt_unless_the_case_is_exact) {
    assert_true(accepts("histogram/f32/1/bins=3,min=0,max=3", move_down, 1));
    assert_false(accepts("histogram/f32/1/bins=4,min=0,max=4", move_down, 1));
    assert_false(accepts("histogram/i32/1/bins=3,min=0,max=3,precision=input", move_down, 1));
    assert_false(accepts("histogram/f32/3/bins=3,min=0,max=3/samples=centres", move_down, 1));
    assert_false(accepts("histogram/f32/1/bins=3,min=0,max=3", step_last, 1));
}

TEST(ties_are_free_only_when_declared) {
    assert_true(accepts("arg_reduce/i32/3/ties=any", step_index, 2));
    assert_false(accepts("arg_reduce/i32/3/ties=any", step_index, 3));
    assert_false(accepts("arg_reduce/i32/3/ties=any/mark=high,at=1", step_index, 1));
    assert_false(accepts("arg_reduce/i32/3", step_index, 2));
    assert_true(accepts("sort/i32+i32/3/stable=0", swap_values, 0));
    assert_false(accepts("sort/i32+i32/3/stable=0", step_index, 1));
    assert_false(accepts("sort/i32+i32/3/stable=0/fill=ramp", swap_values, 0));
    assert_false(accepts("sort/i32+i32/3x1/stable=0", swap_values, 0));
    assert_false(accepts("sort/i32+i32/3", swap_values, 0));
}

TEST(any_update_may_set_a_cell_but_nothing_else) {
    const char *id = "scatter/i32+i32/1,J=3/combine=set/values.fill=zeros,updates.fill=ramp";
    assert_true(accepts(id, set_first, 2) && accepts(id, set_first, 1) &&
                accepts(id, set_first, 0));
    assert_false(accepts(id, set_first, 3));
    assert_false(accepts("scatter/i32+i32/1,J=3/combine=set/updates.fill=zeros", set_first, 1));
    assert_false(accepts("scatter/i32+i32/1,J=3/combine=max/updates.fill=ramp", set_first, 1));
    assert_false(accepts("scatter/f32+i32/1,J=3/combine=set/updates.fill=zeros", set_first, -0.0));
}

TEST(scattered_and_segmented_sums_are_judged_as_a_reduction_is) {
    assert_false(accepts("scatter/f32+i32/1,J=9000/combine=sum/updates.fill=small", step_first, 1));
    assert_true(
        accepts("scatter/f32+i32/1,J=1000/combine=sum/updates.fill=rounded", step_first, 20));
    assert_false(
        accepts("scatter/f32+i32/1,J=8/combine=sum/updates.fill=rounded", step_first, 4000));
    assert_true(accepts("scatter/f16+i32/1,J=2051/combine=sum", set_first, 2052));
    assert_false(accepts("scatter/f16+i32/1,J=2051/combine=sum", set_first, 2050));
    assert_false(accepts("segmented_reduce/f32+i32/9000,S=2/values.fill=small", step_last, 1));
    assert_true(accepts("segmented_reduce/f32+i32/1000,S=1/values.fill=rounded", step_first, 20));
    assert_false(accepts("segmented_reduce/f32+i32/8,S=1/values.fill=rounded", step_first, 4000));
}

static void swap_first_two(const tensor *output) {
    const line all = tensor_flat(output);
    const number first = line_get(all, 0);
    line_move(all, 0, all, 1);
    line_set(all, 1, first);
}

static void swap_pairs(const tensor *outputs, double unused __attribute__((unused))) {
    swap_first_two(&outputs[0]);
    swap_first_two(&outputs[1]);
}

static void swap_indices(const tensor *outputs, double unused __attribute__((unused))) {
    swap_first_two(&outputs[1]);
}

/* For an input of ones beside one high element. */
static void take_another_one(const tensor *outputs, double steps) {
    set_first(outputs, 1);
    step_index(outputs, steps);
}

TEST(top_k_frees_the_order_and_the_ties_only_when_declared) {
    assert_true(accepts("top_k/i32/5/sorted=0,k=2/fill=ramp", swap_pairs, 0));
    assert_false(accepts("top_k/i32/5/sorted=0,k=2/fill=ramp", swap_indices, 0));
    assert_false(accepts("top_k/i32/5/ties=any,k=2/fill=ramp", swap_pairs, 0));
    assert_false(accepts("top_k/i32/5/k=2", swap_pairs, 0));
    assert_false(accepts("top_k/i32/5/sorted=0,k=2", step_index, 4));
    assert_true(accepts("top_k/i32/5/ties=any,k=2", step_index, 4));
    assert_false(accepts("top_k/i32/5/ties=any,k=2", step_index, 1));
    assert_false(accepts("top_k/i32/5/ties=any,k=2", step_index, 5));
    assert_false(accepts("top_k/i32/5/ties=any,k=2", step_index, -1));
    assert_false(accepts("top_k/i32/5/sorted=0,ties=any,k=2/mark=high", take_another_one, 3));
    assert_false(accepts("top_k/f32/5/ties=any,k=2/fill=zeros", set_first, -0.0));
}

TEST(a_free_row_frees_no_other) {
    const char *poisoned = "softmax/f32/2x3/axis=1/mark=nan,where=once";
    assert_true(accepts(poisoned, set_first, 7));
    assert_false(accepts(poisoned, step_last, 1000));
    assert_true(accepts("softmax/f32/3/log=1/mark=ninf,where=all", set_first, 0));
    assert_false(accepts("softmax/f32/3/log=1/mark=ninf", set_first, NAN));
    assert_false(accepts("softmax/f32/3/mark=ninf", set_first, 1e-4));
    const char *blind = "attention/f32/B=1,G=1,R=1,L=2,D=1,S=1,E=1/causal=bottom_right";
    assert_true(accepts(blind, set_first, 7));
    assert_false(accepts(blind, step_last, 1000));
}

TEST(tf32_has_the_allowance_of_its_digits) {
    assert_false(accepts("matmul/f32/M=1,K=8,N=1/fill=positive", step_first, 1 << 13));
    const char *tf32 = "matmul/f32/M=1,K=8,N=1/precision=tf32/fill=positive";
    assert_true(accepts(tf32, step_first, -(1 << 14)));
    assert_false(accepts(tf32, step_first, 1 << 18));
    assert_false(accepts("matmul/f32/M=1,K=8,N=1/precision=tf32/fill=small", step_first, 1));
}

TEST(the_mean_of_one_element_may_round) {
    const char *id = "normalize/f16/N=1/eps=1e-5,bias=none/fill=ones";
    assert_true(accepts(id, set_first, 2e-5));
    assert_false(accepts(id, set_first, 1e-3));
}

/* One unit in the last place of this mean moves the result by about 1e-6. */
static void shift_all(const tensor *outputs, double by) {
    const line all = tensor_flat(&outputs[0]);
    for (int64_t i = 0; i < all.length; i++)
        line_set(all, i, ((number){.real = line_get(all, i).real + by}));
}

TEST(a_far_mean_may_round_in_f64) {
    const char *id =
        "normalize/f64/N=3/eps=1e-5,bias=none/values.fill=far_high,weight.fill=ones,seed=12";
    assert_true(accepts(id, shift_all, 2e-6));
    assert_false(accepts(id, shift_all, 1e-4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_exact_sum_allows_no_error_at_any_size),
        cmocka_unit_test(a_rounded_result_gets_the_bound_of_its_own_terms),
        cmocka_unit_test(nan_and_infinity_must_match_in_kind),
        cmocka_unit_test(only_moved_data_keeps_the_sign_of_zero),
        cmocka_unit_test(what_lies_past_a_count_is_free),
        cmocka_unit_test(a_sample_on_an_edge_is_in_doubt_unless_the_case_is_exact),
        cmocka_unit_test(ties_are_free_only_when_declared),
        cmocka_unit_test(any_update_may_set_a_cell_but_nothing_else),
        cmocka_unit_test(scattered_and_segmented_sums_are_judged_as_a_reduction_is),
        cmocka_unit_test(top_k_frees_the_order_and_the_ties_only_when_declared),
        cmocka_unit_test(a_free_row_frees_no_other),
        cmocka_unit_test(tf32_has_the_allowance_of_its_digits),
        cmocka_unit_test(a_far_mean_may_round_in_f64),
        cmocka_unit_test(the_mean_of_one_element_may_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
