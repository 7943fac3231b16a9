/* The rules by which a time is believed, on figures that are written down and not measured. */
#include "perf/gate.h"
#include "perf/lap.h"
#include "perf/roof.h"

#include <setjmp.h>

#include <cmocka.h>

/* A digit is a time. A letter is one that was disturbed: a is 1, and so on. */
static GArray *repetitions_of(const char *script, int times) {
    GArray *made = g_array_new(false, false, sizeof(repetition));
    for (int round = 0; round < times * (int)strlen(script); round++) {
        const char sign = script[(size_t)round % strlen(script)];
        const bool is_disturbed = g_ascii_isalpha(sign);
        const repetition added = {is_disturbed ? sign - 'a' + 1 : sign - '0', 1, round,
                                  is_disturbed};
        if (sign != '-') g_array_append_val(made, added);
    }
    return made;
}

static void steady_repetitions_are_published(void **state) {
    (void)state;
    static const struct {
        const char *script, *published;
        bool needs_more, is_noisy;
    } rows[] = {
        {"45645", "45645", false, false},
        {"49945", "49945", true, true},
        {"4994556", "44556", false, false},
        {"4556d", "45564", false, false},
        {"4556e", "45565", true, false},
        {"4z5i5e66", "45566", false, false},
        {"hgfedi", "87654", true, true},
        {"999919991999119991", "99991", true, true}, /* the slowness is its own */
        {"199999999", "19999", false, false},        /* one was lucky */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GArray) made = repetitions_of(rows[i].script, 1);
        g_autoptr(GArray) chosen = repetitions_choose(made, 5);
        char published[6] = {0};
        for (guint j = 0; j < chosen->len; j++)
            published[j] = (char)('0' + (int)g_array_index(chosen, repetition, j).seconds);
        assert_string_equal(published, rows[i].published);
        assert_int_equal(repetitions_need_more(made, 5), rows[i].needs_more);
        assert_int_equal(repetitions_are_noisy(made, 5), rows[i].is_noisy);
    }
}

static void the_gate_judges_pairs(void **state) {
    (void)state;
    static const struct {
        const char *first, *other;
        int times;
        gate_state early, final;
    } rows[] = {
        {"5", "5", 4, GATE_UNSETTLED, GATE_UNSETTLED},
        {"5", "5", 5, GATE_PASSES, GATE_PASSES},
        {"5", "6", 6, GATE_UNSETTLED, GATE_UNSETTLED},
        {"5", "6", 7, GATE_SLOWER, GATE_SLOWER},
        {"9", "1", 5, GATE_PASSES, GATE_PASSES},
        {"3366", "4488", 2, GATE_SLOWER, GATE_SLOWER}, /* the machine drifts by more than that */
        {"3366", "3366", 2, GATE_PASSES, GATE_PASSES},
        {"55", "5z", 5, GATE_PASSES, GATE_PASSES},
        {"1-", "-9", 9, GATE_UNSETTLED, GATE_UNSETTLED},
        {"ab", "yz", 5, GATE_UNSETTLED, GATE_SLOWER},
        {"az", "za", 30, GATE_UNSETTLED, GATE_UNSETTLED},
        {"55555", "45566", 5, GATE_UNSETTLED, GATE_PASSES},
        {"55555", "45666", 5, GATE_UNSETTLED, GATE_UNSETTLED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GArray) first = repetitions_of(rows[i].first, rows[i].times);
        g_autoptr(GArray) other = repetitions_of(rows[i].other, rows[i].times);
        assert_int_equal(gate_judge(first, other, 1.1, false).state, rows[i].early);
        assert_int_equal(gate_judge(first, other, 1.1, true).state, rows[i].final);
    }
}

static void only_other_processes_disturb(void **state) {
    (void)state;
    static const struct {
        core_waits waits;
        bool is_disturbed;
    } rows[] = {
        {{3e-3, 2, 1}, true},    {{0.5e-3, 2, 1}, false}, {{3e-3, 200, 2}, false},
        {{20e-3, 10, 4}, false}, {{30e-3, 10, 4}, true},  {{0, 0, 0}, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const lap timed = {.host = 10e-3, .lost = seconds_lost(rows[i].waits, 10e-3, 2)};
        assert_int_equal(lap_is_disturbed(&timed), rows[i].is_disturbed);
    }
}

static void clocks_must_agree_on_both_sides(void **state) {
    (void)state;
    static const struct {
        lap timed;
        bool queues_work;
        clock_verdict found;
    } rows[] = {
        {{100, 1, 0.95, 0}, false, CLOCK_AGREES},      {{100, 1, 1.05, 0}, false, CLOCK_AGREES},
        {{100, 1, 0.8, 0}, false, CLOCK_DIFFERS},      {{100, 1, 1.3, 0}, false, CLOCK_DIFFERS},
        {{100, 1, 0.5, 0}, true, CLOCK_IS_WRONG},      {{100, 1, 1.5, 0}, true, CLOCK_IS_WRONG},
        {{100, 1, 0.5, 0.5}, false, CLOCK_EXCUSED},    {{100, 1, 0.001, 3}, false, CLOCK_IS_WRONG},
        {{100000, 1, 0.2, 0}, true, CLOCK_DIFFERS},    {{100000, 1, 0.2, 0}, false, CLOCK_IS_WRONG},
        {{100000, 1, 0.001, 0}, true, CLOCK_IS_WRONG}, {{100, 1, 0, 0}, false, CLOCK_IS_WRONG},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_int_equal(lap_judge_clock(&rows[i].timed, rows[i].queues_work), rows[i].found);
}

static void warm_caches_are_no_memory(void **state) {
    (void)state;
    assert_false(looks_remembered(15e-6, 50e-9));
    assert_false(looks_remembered(400e-6, 80e-6));
    assert_false(looks_remembered(0.25, 0.1));
    assert_true(looks_remembered(100e-6, 2e-6));
    assert_true(looks_remembered(0.4, 0.1));
}

static void the_roof_leaves_room_for_caches_cores_and_slow_copies(void **state) {
    (void)state;
    assert_true(roof_limit(1e10, true, 2, false) == 16e10);
    assert_true(roof_limit(1e10, true, 128, false) == 512e10);
    assert_true(roof_limit(1e10, true, 2, true) == 256e10);
    assert_true(roof_limit(1e10, false, 2, false) == 1e14);
    assert_true(roof_limit(0, false, 2, true) == 1e14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_repetitions_are_published),
        cmocka_unit_test(the_gate_judges_pairs),
        cmocka_unit_test(only_other_processes_disturb),
        cmocka_unit_test(clocks_must_agree_on_both_sides),
        cmocka_unit_test(warm_caches_are_no_memory),
        cmocka_unit_test(the_roof_leaves_room_for_caches_cores_and_slow_copies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
