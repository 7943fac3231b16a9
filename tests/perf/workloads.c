/* The table of workloads: that each is a legal case, and is the work that its name says. */
#include "perf/dataset.h"
#include "perf/roof.h"

#include <setjmp.h>

#include <cmocka.h>

enum { N = 1 << 16 };

static void every_workload_is_legal_at_every_size(void **state) {
    (void)state;
    const int64_t sizes[] = {1, 2, 1023, N + 1, 10 << 24, INT64_C(1) << SIZE_LIMIT_POWER};
    for (int i = 0; workload_at(i); i++) {
        assert_ptr_equal(workload_named(workload_at(i)->name), workload_at(i));
        for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
            const sized_workload made = workload_at_size(workload_at(i), sizes[s]);
            assert_ptr_equal(made.test.request.op, workload_operation(made.workload));
            assert_true(
                g_str_has_prefix(made.workload->name, workload_operation(made.workload)->name));
            const int64_t part_row = MAX(sizes[s] / 32 + 16, made.workload->row_length);
            assert_in_range(workload_items(&made), sizes[s], sizes[s] + part_row);
            if (made.family.control) case_at_size(made.family.control, ONE_LINE, sizes[s]);
        }
    }
}

static dataset *filled_dataset(const sized_workload *work) {
    dataset *data = dataset_new(work, NULL);
    g_autofree char *path = dataset_path(data);
    assert_true(dataset_fill(work, path, &data->traffic, &(verdict){0}));
    return data;
}

static void bytes_moved_are_those_read_and_written(void **state) {
    (void)state;
    static const struct {
        const char *name;
        double per_element;
    } rows[] = {
        {"copy", 8},
        {"reduce.sum.f32", 4},
        {"reduce.sum.f32.strided", 4},
        {"equal.f32", 8},
        {"hash.f32", 4},
        {"scan.sum.i32", 8},
        {"gradient.f32", 12},
        {"sort.u32", 8},
        {"histogram.u8", 1 + 1024.0 / N},
        {"histogram.f16", 2 + 1024.0 / N},
        {"select.i32", 5 + 4 * 0.5},
        {"select.i32.few", 5 + 4 * 0.01},
        {"select.i32.most", 5 + 4 * 0.99},
        {"reduce_by_key.sum.f32", 8 + 8.0 / 16},
        {"reduce_by_key.count.i32", 8 + 8.0 / 16},
        {"reduce_by_key.sum.f32.runs1", 16},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const sized_workload made = workload_at_size(workload_named(rows[i].name), N);
        dataset *data = filled_dataset(&made);
        assert_float_equal((double)data->traffic.bytes_moved / N, rows[i].per_element, 0.02);
        dataset_free(data);
    }
}

static void equal_compares_equal_tensors(void **state) {
    (void)state;
    const sized_workload made = workload_at_size(workload_named("equal.f32"), N);
    dataset *data = filled_dataset(&made);
    g_autofree char *path = dataset_path(data);
    mapped_dataset mapped;
    assert_true(dataset_map(&made, path, &mapped, &(verdict){0}));
    assert_int_equal(mapped.versions[0].expected[0].data[0], 1);
    assert_int_equal(mapped.versions[1].expected[0].data[0], 0);
    dataset_unmap(&mapped);
    dataset_free(data);
}

/* Otherwise a plug-in that remembered its first answer would never be wrong. */
static void every_workload_has_a_variation(void **state) {
    (void)state;
    for (int i = 0; workload_at(i); i++) {
        const sized_workload made = workload_at_size(workload_at(i), 1 << 12);
        dataset *data = filled_dataset(&made);
        g_autofree char *path = dataset_path(data);
        mapped_dataset mapped;
        assert_true(dataset_map(&made, path, &mapped, &(verdict){0}));
        if (mapped.count < 2) fail_msg("%s has no variation", made.workload->name);
        dataset_unmap(&mapped);
        dataset_free(data);
    }
}

static void only_what_decides_the_answer_must_be_read(void **state) {
    (void)state;
    static const struct {
        const char *id;
        uint64_t least_bytes;
    } rows[] = {
        {"reduce/f32/9000/combine=sum", 36004},
        {"equal/f32+f32/9000", 36001},
        {"equal/f32+f32/9000/pair=differ,at=3", 1},
        {"reduce/u8/9000/combine=max/fill=wide", 1},
        {"reduce/f32/9000/combine=sum/layout=broadcast,fill=ones", 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const sized_workload made = workload_at_size(case_workload_parse(rows[i].id, NULL), 9000);
        dataset *data = filled_dataset(&made);
        assert_in_range(data->traffic.least_bytes, rows[i].least_bytes, rows[i].least_bytes + 7);
        dataset_free(data);
    }
}

/* Swaps two elements of one output of the reference's answer, which the quick judge must refuse. */
static void check_sort_judge(const char *name, int swapped_output) {
    const sized_workload made = workload_at_size(workload_named(name), 1000);
    g_auto(experiment) full = {0};
    g_auto(verdict) outcome = {0};
    assert_true(experiment_generate(&made.test, &full) && experiment_expect(&full, &(verdict){0}));
    assert_true(made.family.judge(&full, full.expected, &outcome));
    uint32_t *elements = (uint32_t *)full.expected[swapped_output].data, held = elements[10];
    elements[10] = elements[990];
    elements[990] = held;
    assert_false(made.family.judge(&full, full.expected, &outcome));
}

static void sort_judge_agrees_with_the_reference(void **state) {
    (void)state;
    check_sort_judge("sort.u32", 0);
    check_sort_judge("sort.u32.bits8", 0);
    check_sort_judge("sort.f32", 0);
    check_sort_judge("sort.u32.pairs", 1);
}

/* Each row stays in order, and the tensor holds the same keys. */
static void sort_judge_keeps_rows_apart(void **state) {
    (void)state;
    enum { ROW = 4096 };
    const sized_workload made = workload_at_size(workload_named("sort.u32.rows4096"), 2 * ROW);
    g_auto(experiment) full = {0};
    g_auto(verdict) outcome = {0};
    assert_true(experiment_generate(&made.test, &full) && experiment_expect(&full, &(verdict){0}));
    assert_true(made.family.judge(&full, full.expected, &outcome));
    uint32_t *keys = (uint32_t *)full.expected[0].data;
    for (int i = 0; i < ROW; i++) {
        const uint32_t held = keys[i];
        keys[i] = keys[ROW + i];
        keys[ROW + i] = held;
    }
    assert_false(made.family.judge(&full, full.expected, &outcome));
}

static void check_block_judge(const char *name, int64_t n, bool sees_every_element) {
    const sized_workload made = workload_at_size(workload_named(name), n);
    g_auto(experiment) full = {0};
    g_auto(verdict) outcome = {0};
    assert_true(experiment_generate(&made.test, &full) && experiment_expect(&full, &outcome));
    assert_true(made.family.judge(&full, full.expected, &outcome));
    const line all = tensor_flat(&full.expected[0]);
    const int64_t places[] = {0, all.length - 1, all.length * 2 / 3};
    for (int i = 0; i < 2 + sees_every_element; i++) {
        const number held = line_get(all, places[i]);
        line_set(all, places[i], ((number){.real = held.real + 1}));
        assert_false(made.family.judge(&full, full.expected, &outcome));
        line_set(all, places[i], held);
    }
}

static void block_judge_finds_one_wrong_element(void **state) {
    (void)state;
    check_block_judge("softmax.f32", 3 * N + 1, true);
    check_block_judge("softmax.f32.columns", 3 * N + 1, true);
    check_block_judge("normalize.layer.f32.rows64", 3 * N + 1, true);
    check_block_judge("attention.f32.causal", N, true);
    check_block_judge("matmul.f32.square", 5 * N, false);
}

static void roof_is_the_nearest_power_of_two(void **state) {
    (void)state;
    assert_int_equal(roof_size_for(8 * N), N);
    assert_int_equal(roof_size_for(11 * N), N);
    assert_int_equal(roof_size_for(12 * N), 2 * N);
    assert_int_equal(roof_size_for(1), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_workload_is_legal_at_every_size),
        cmocka_unit_test(bytes_moved_are_those_read_and_written),
        cmocka_unit_test(equal_compares_equal_tensors),
        cmocka_unit_test(every_workload_has_a_variation),
        cmocka_unit_test(only_what_decides_the_answer_must_be_read),
        cmocka_unit_test(sort_judge_agrees_with_the_reference),
        cmocka_unit_test(every_workload_has_a_variation),
        cmocka_unit_test(only_what_decides_the_answer_must_be_read),
        cmocka_unit_test(sort_judge_keeps_rows_apart),
        cmocka_unit_test(block_judge_finds_one_wrong_element),
        cmocka_unit_test(roof_is_the_nearest_power_of_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
