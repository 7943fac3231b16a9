/* The suites of the nine newer operations meet the triggers of public bugs. */
#include "conformance/plan/plan.h"
#include "harness/cases/term.h"
#include "tests/unit.h"

typedef struct trigger {
    const char *op, *terms;
    int in_quick, in_standard; /* the fewest cases */
} trigger;

static const trigger triggers[] = {
    {"transpose", "rank=4 first=1 second=3", 5, 20},
    {"transpose", "rank=3 shape=*x1x1", 1, 5},
    {"transpose", "mark=nans|mixed type=f16|bf16|f32|f64|c64|c128", 20, 100},
    {"gather", "J=0 n>0", 2, 10},
    {"gather", "form=along rank=4 axis=2 values.layout!=dense", 2, 10},
    {"gather", "J>65536", 1, 5},
    {"scatter", "J=0 n>0", 2, 10},
    {"scatter", "indices.fill=constant J>256 combine=sum", 2, 50},
    {"scatter", "indices.fill=distinct J>256 length>256 combine=set", 2, 50},
    {"top_k", "k=0 n>0", 5, 20},
    {"top_k", "k>256 sorted=0", 10, 500},
    {"top_k", "k=256 length=256", 1, 1},
    {"top_k", "length>65536 k<=32", 0, 5},
    {"segmented_reduce", "n=0 S>0", 5, 20},
    {"segmented_reduce", "S=0 n>0", 2, 10},
    {"segmented_reduce", "offsets.fill=ties|constant S>32", 20, 200},
    {"softmax", "fill=far_low log=0", 3, 20},
    {"softmax", "fill=far_high type=f64", 1, 10},
    {"softmax", "mark=ninf where=head|tail|ragged length>1024", 2, 40},
    {"softmax", "mark=ninf|inf|nan where=lines|once rank>1", 10, 50},
    {"normalize", "values.fill=far_high|far_low kind=layer type=f32", 3, 20},
    {"normalize", "values.fill=tiny", 20, 200},
    {"normalize", "type=f16 rank=4 values.layout=permuted", 0, 24},
    {"matmul", "type=f32 precision=input M=16|32|48|64 K=16|32|48|64 N=16|32|48|64", 2, 10},
    {"attention", "L=32|64|96|128 S=32|64|96|128 D=32|64 E=32|64", 0, 10},
    {"matmul", "K=0 M>0 N>0", 2, 10},
    {"matmul", "b.layout=transposed|sliced type=f16", 1, 10},
    {"matmul", "M>32 K>32 N>32", 3, 30},
    {"attention", "G>1 R>1 B>1", 50, 200},
    {"attention", "causal!=none L>64 S>64", 10, 100},
    {"attention", "causal!=none L>1024 S>1024", 0, 5},
    {"attention", "causal=bottom_right L>64 S<32", 5, 50},
};

enum { TRIGGER_COUNT = G_N_ELEMENTS(triggers) };

static void count_matches(const operation *op, suite chosen, GPtrArray **terms, int *counts) {
    const plan_spec spec = {.suite = chosen, .seed = DEFAULT_SEED, .shard = 1, .shards = 1};
    g_autoptr(GArray) planned = plan_operation(&spec, op);
    for (guint i = 0; i < planned->len; i++) {
        test_case test;
        assert_true(case_parse(g_array_index(planned, planned_case, i).id, &test, NULL));
        for (int t = 0; t < TRIGGER_COUNT; t++)
            counts[t] += g_str_equal(triggers[t].op, op->name) &&
                         terms_hold(terms[t], &(subject){.test = &test});
    }
}

static void check_suite(suite chosen) {
    GPtrArray *terms[TRIGGER_COUNT];
    int counts[TRIGGER_COUNT] = {0}, lacking = 0;
    for (int t = 0; t < TRIGGER_COUNT; t++) {
        terms[t] = terms_new();
        assert_true(terms_add(terms[t], triggers[t].terms, true, NULL));
    }
    for (int op = 0; op < operation_count(); op++) {
        if (!operation_at(op)->classic) count_matches(operation_at(op), chosen, terms, counts);
    }
    for (int t = 0; t < TRIGGER_COUNT; t++) {
        g_ptr_array_unref(terms[t]);
        const trigger *each = &triggers[t];
        if (counts[t] >= (chosen == SUITE_QUICK ? each->in_quick : each->in_standard)) continue;
        print_error("%s has only %d cases with %s\n", each->op, counts[t], each->terms);
        lacking++;
    }
    assert_int_equal(lacking, 0);
}

TEST(a_bare_setting_is_that_of_any_tensor) {
    test_case test;
    assert_true(case_parse("scatter/f32/3,J=3/values.mark=zero,updates.mark=inf", &test, NULL));
    const char *const texts[] = {"mark=zero", "mark=inf", "mark!=none", "mark!=inf", "mark=none"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GPtrArray) terms = terms_new();
        assert_true(terms_add(terms, texts[i], true, NULL));
        assert_int_equal(terms_hold(terms, &(subject){.test = &test}), i < 3);
    }
}

TEST(quick) { check_suite(SUITE_QUICK); }
TEST(standard) { check_suite(SUITE_STANDARD); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(quick), cmocka_unit_test(standard),
                                       cmocka_unit_test(a_bare_setting_is_that_of_any_tensor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
