/* The rules of the verdict, and the limits of the machine, on evidence that is made by hand. */
#include "harness/core/conclusion.h"
#include "harness/core/machine.h"
#include "tests/unit.h"

#include <glib/gstdio.h>

static coverage passes_of(int count, int weak) {
    coverage made = {
        .impl = "mine", .op = "matmul", .declared_types = 1U << SEAM_F32 | 1U << SEAM_F16};
    for (int i = 0; i < count; i++) {
        coverage_count(
            &made,
            &(covered_case){.type = SEAM_F32, .rank = 2, .elements = 100 + i, .is_weak = i < weak});
        coverage_add_extent(&made, "K", 1 + i);
    }
    return made;
}

static conclusion weigh(coverage covered, const char *plan) {
    g_autoptr(json_t) header = json_pack("{so}", "plan", json_loads(plan, 0, NULL));
    g_autoptr(json_t) stored = coverage_to_json(&covered);
    const coverage read = coverage_from_json(stored);
    conclusion reached = conclusion_new();
    g_array_append_val(reached.coverage, read);
    conclusion_weigh(&reached, header, true);
    assert_int_equal(reached.state, RUN_PASSED);
    return reached;
}

static void weak_passes_are_counted_and_alone_are_thin(G_GNUC_UNUSED void **state) {
    coverage few = passes_of(100, 7);
    g_auto(conclusion) builtin = weigh(few, "{}");
    assert_int_equal(builtin.warnings[WARNING_RUN]->len, 0);
    few.claims_types = true;
    g_auto(conclusion) some = weigh(few, "{}");
    assert_false(conclusion_is_thin(&some));
    assert_string_equal(some.warnings[WARNING_RUN]->pdata[0],
                        "mine matmul: 7 of the passes prove little: zeros would pass them too");
    g_auto(conclusion) many = weigh(passes_of(100, 30), "{}");
    assert_int_equal(many.warnings[WARNING_COVERAGE]->len, 1);
    g_auto(conclusion) all = weigh(passes_of(100, 100), "{}");
    assert_true(conclusion_is_thin(&all));
}

static void a_claimed_type_that_never_ran_is_named(G_GNUC_UNUSED void **state) {
    coverage covered = passes_of(100, 0);
    g_auto(conclusion) unclaimed = weigh(covered, "{}");
    assert_int_equal(unclaimed.warnings[WARNING_COVERAGE]->len, 0);
    covered.claims_types = true;
    g_auto(conclusion) claimed = weigh(covered, "{}");
    assert_string_equal(claimed.warnings[WARNING_COVERAGE]->pdata[0],
                        "mine matmul is declared for f16, on which no case ran");
    g_auto(conclusion) matched = weigh(covered, "{\"match\": [\"f32\"]}");
    assert_int_equal(matched.warnings[WARNING_COVERAGE]->len, 0);
    g_autofree char *words = coverage_describe(&g_array_index(claimed.coverage, coverage, 0));
    assert_string_equal(words, "f32; rank 2; K 1 to 100");
}

static void skips_with_one_reason_share_a_warning(G_GNUC_UNUSED void **state) {
    g_autoptr(json_t) header = json_object();
    g_auto(conclusion) reached = conclusion_new();
    const char *const skips[][2] = {
        {"scan", "too far"}, {"sort", "too large"}, {"hash", "too far"}};
    for (size_t i = 0; i < G_N_ELEMENTS(skips); i++) {
        coverage covered = passes_of(100, 0);
        covered.op = skips[i][0];
        covered.skip_reason = skips[i][1];
        covered.tally.counts[STATUS_SKIPPED] = 2;
        g_array_append_val(reached.coverage, covered);
    }
    conclusion_weigh(&reached, header, true);
    assert_int_equal(reached.warnings[WARNING_COVERAGE]->len, 2);
    assert_string_equal(reached.warnings[WARNING_COVERAGE]->pdata[0],
                        "mine scan, hash: 4 cases were skipped (too far)");
}

static void both_versions_of_cgroups_limit_memory(G_GNUC_UNUSED void **state) {
    const char *const files[][2] = {
        {"memory/slurm/job/memory.limit_in_bytes", "9223372036854771712\n"},
        {"memory/slurm/memory.limit_in_bytes", "1000\n"},
        {"user/task/memory.max", "max\n"},
        {"user/memory.max", "2000\n"}};
    g_autofree char *mount = g_dir_make_tmp(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(mount, files[i][0], NULL);
        g_autofree char *folder = g_path_get_dirname(path);
        g_mkdir_with_parents(folder, 0700);
        assert_true(g_file_set_contents(path, files[i][1], -1, NULL));
    }
    assert_int_equal(
        machine_cgroup_limit("5:cpu,cpuacct:/user\n4:memory:/slurm/job\n0::/\n", mount), 1000);
    assert_int_equal(machine_cgroup_limit("0::/user/task\n", mount), 2000);
    assert_true(machine_cgroup_limit("0::/\n", mount) == UINT64_MAX);
    const char *remove_all[] = {"rm", "-r", mount, NULL};
    g_spawn_sync(NULL, (char **)remove_all, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL,
                 NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(weak_passes_are_counted_and_alone_are_thin),
        cmocka_unit_test(a_claimed_type_that_never_ran_is_named),
        cmocka_unit_test(skips_with_one_reason_share_a_warning),
        cmocka_unit_test(both_versions_of_cgroups_limit_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
