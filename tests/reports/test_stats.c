#include "reports/stats.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define ARRAY(...) array((double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double))

static GArray *array(const double *values, guint count) {
    return g_array_append_vals(g_array_new(false, false, sizeof(double)), values, count);
}

static GArray *series(double first, guint count) {
    GArray *values = array(NULL, 0);
    for (guint i = 0; i < count; i++) g_array_append_vals(values, &(double){first + i}, 1);
    return values;
}

static void assert_near(double actual, double expected, double share) {
    if (!(fabs(actual - expected) <= share * fabs(expected)))
        fail_msg("%g, not %g", actual, expected);
}

static void quantiles_interpolate(G_GNUC_UNUSED void **state) {
    g_autoptr(GArray) values = ARRAY(1, 2, 4, 8);
    assert_near(samples_quantile(values, 0.5), 3, 0);
    assert_near(samples_quantile(values, 0.25), 1.75, 0);
    assert_near(samples_quantile(values, 1), 8, 0);
}

/* Deals the ranks 0 to 9 between samples of 4 and 6 in all 210 ways, and counts. */
static void exact_p_values_match_enumeration(G_GNUC_UNUSED void **state) {
    enum { RANKS = 10, SLOW = 4, WAYS = 210 };
    int rank_sums[WAYS], count = 0;
    double p_values[WAYS];
    for (unsigned mask = 0; mask < 1U << RANKS; mask++) {
        if (__builtin_popcount(mask) != SLOW) continue;
        g_autoptr(GArray) slow = array(NULL, 0), fast = array(NULL, 0);
        rank_sums[count] = 0;
        for (int rank = 0; rank < RANKS; rank++) {
            g_array_append_vals(mask >> rank & 1 ? slow : fast, &(double){rank}, 1);
            rank_sums[count] += mask >> rank & 1 ? rank : 0;
        }
        p_values[count++] = report_p_slower(slow, fast, 1);
    }
    for (int i = 0; i < WAYS; i++) {
        int as_extreme = 0;
        for (int j = 0; j < WAYS; j++) as_extreme += rank_sums[j] >= rank_sums[i];
        assert_near(p_values[i], (double)as_extreme / WAYS, 1e-12);
    }
}

static void factor_and_ties_count_against_the_claim(G_GNUC_UNUSED void **state) {
    g_autoptr(GArray) fast = series(100, 9), slow = series(200, 9), same = ARRAY(5, 5, 5, 5);
    assert_near(report_p_slower(slow, fast, 1.5), 1.0 / 48620, 1e-12);
    assert_near(report_p_slower(slow, fast, 3), 1, 1e-12);
    assert_near(report_p_slower(same, same, 1), 1, 1e-12);
}

/* U = 300 of 900 pairs, so z = (450 - 300 - 0.5) / sqrt(900 * 61 / 12) = 2.2103. */
static void large_samples_use_the_normal_curve(G_GNUC_UNUSED void **state) {
    g_autoptr(GArray) fast = series(0, 30), slow = series(5.5, 30);
    assert_near(report_p_slower(slow, fast, 1), 0.013543, 1e-3);
}

static void discovery_limit_steps_up(G_GNUC_UNUSED void **state) {
    g_autoptr(GArray) some = ARRAY(0.9, 0.03, 0.02, 0.035), none = ARRAY(0.02, 0.5, 0.6, 0.7);
    assert_near(report_discovery_limit(some, 0.05), 0.035, 0);
    assert_true(report_discovery_limit(none, 0.05) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_interpolate),
        cmocka_unit_test(exact_p_values_match_enumeration),
        cmocka_unit_test(factor_and_ties_count_against_the_claim),
        cmocka_unit_test(large_samples_use_the_normal_curve),
        cmocka_unit_test(discovery_limit_steps_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
