/* What the back end asks of a device, found by rehearsing calls: no driver is needed. */
#include "impl_opencl/task.h"

#include <setjmp.h>

#include <cmocka.h>

typedef void operation(task *t, const seam_call *call);

/* The tuning of a large GPU with the least local memory that OpenCL 1.2 allows. */
static const tuning gpu = {.work_group = 128,
                           .items = 7,
                           .min_chunk = 1792,
                           .compute_units = 132,
                           .groups_per_unit = 8,
                           .radix_bits = 4,
                           .specialize_from = 1 << 20,
                           .local_bytes = 32768};

static backend device;

/* Every operand is one line of one type, since a rehearsal looks at no data. */
static task rehearse_into(operation *run, seam_type type, int64_t length, int64_t output_length,
                          seam_param param) {
    int64_t stride = 1;
    const DLTensor line = {
        .ndim = 1, .dtype = seam_type_info(type)->dtype, .shape = &length, .strides = &stride};
    const DLTensor lines[] = {line, line, line};
    DLTensor outputs[] = {line, line, line};
    outputs[0].shape = outputs[1].shape = &output_length;
    const seam_call call = {
        .inputs = lines, .outputs = outputs, .params = &param, .input_count = 1, .param_count = 1};
    task t = {.backend = &device, .call = &call, .tuning = gpu, .rehearsal = true};
    run(&t, &call);
    t.call = NULL;
    return t;
}

static task rehearse(operation *run, seam_type type, int64_t length, seam_param param) {
    return rehearse_into(run, type, length, length, param);
}

static const seam_param copied = {"in_place", "none", 0, 0};

static void without_fp64_only_arithmetic_on_doubles_is_declined(void **state) {
    (void)state;
    device.has_fp64 = false;
    assert_int_equal(rehearse(run_scan, SEAM_F32, 9999, copied).status, SEAM_OK);
    assert_int_equal(rehearse(run_sort, SEAM_F64, 9999, copied).status, SEAM_OK);
    assert_int_equal(rehearse(run_hash, SEAM_C128, 9999, copied).status, SEAM_OK);
    assert_int_equal(rehearse(run_equal, SEAM_F64, 9999, copied).status, SEAM_OK);

    const seam_param tolerance = {"atol", "", 0, 0.5};
    assert_int_equal(rehearse(run_equal, SEAM_F64, 9999, tolerance).status, SEAM_ERROR);
    assert_int_equal(rehearse(run_reduce, SEAM_C128, 9999, copied).status, SEAM_ERROR);
    assert_int_equal(rehearse(run_scan, SEAM_F64, 9999, copied).status, SEAM_ERROR);
    assert_string_equal(device.cl.message, "the device has no fp64");
}

static void scratch_stays_small_past_32_bit_counts(void **state) {
    (void)state;
    device.has_fp64 = true;
    const int64_t n = (INT64_C(1) << 33) + 1;
    const seam_param in_place = {"in_place", "values", 0, 0};
    const task tasks[] = {rehearse(run_select, SEAM_U32, n, in_place),
                          rehearse(run_reduce_by_key, SEAM_U32, n, copied),
                          rehearse(run_scan, SEAM_C128, n, copied)};
    for (size_t i = 0; i < sizeof tasks / sizeof tasks[0]; i++) {
        assert_int_equal(tasks[i].status, SEAM_OK);
        assert_in_range(tasks[i].scratch_bytes, 1, 4 * n / 20);
        assert_in_range(tasks[i].grid.chunks, 2, 65535);
        assert_true(tasks[i].grid.chunks * tasks[i].grid.chunk >= n);
    }
    assert_in_range(rehearse(run_sort, SEAM_U32, n, copied).scratch_bytes, 4 * n, 4 * n + 1000000);
}

static void only_a_scattered_sum_of_doubles_needs_wide_atomics(void **state) {
    (void)state;
    device.has_fp64 = true;
    const seam_param sum = {"combine", "sum", 0, 0}, max = {"combine", "max", 0, 0};
    assert_int_equal(rehearse(run_scatter, SEAM_I64, 9999, sum).status, SEAM_OK);
    assert_int_equal(rehearse(run_scatter, SEAM_F64, 9999, max).status, SEAM_OK);
    assert_int_equal(rehearse(run_scatter, SEAM_F64, 9999, sum).status, SEAM_ERROR);
    assert_string_equal(device.cl.message, "the device has no 64-bit atomics");
}

/* A second pass would need scratch memory for the totals of the first. */
static void a_row_that_fits_local_memory_takes_one_pass(void **state) {
    (void)state;
    operation *const runs[] = {run_softmax, run_normalize};
    for (size_t i = 0; i < sizeof runs / sizeof runs[0]; i++) {
        const task t = rehearse(runs[i], SEAM_F16, 6000, copied);
        assert_int_equal(t.status, SEAM_OK);
        assert_int_equal(t.grid.chunks, 1);
        assert_int_equal(t.scratch_bytes, 0);
    }
}

static void one_long_line_fills_the_device(void **state) {
    (void)state;
    const int64_t n = INT64_C(1) << 26;
    operation *const runs[] = {run_softmax, run_normalize, run_segmented_reduce, run_gather};
    for (size_t i = 0; i < sizeof runs / sizeof runs[0]; i++) {
        const task t = rehearse(runs[i], SEAM_F32, n, copied);
        assert_int_equal(t.status, SEAM_OK);
        assert_true(t.grid.chunks >= gpu.compute_units);
        assert_true(t.scratch_bytes < n / 100);
    }
}

static void top_k_sorts_only_what_is_left(void **state) {
    (void)state;
    const int64_t n = INT64_C(1) << 26, k = 100;
    const task t = rehearse_into(run_top_k, SEAM_F32, n, k, copied);
    assert_int_equal(t.status, SEAM_OK);
    assert_in_range(t.grid.length, k, 2 * k);
    assert_in_range(t.scratch_bytes, 1, n / 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_fp64_only_arithmetic_on_doubles_is_declined),
        cmocka_unit_test(scratch_stays_small_past_32_bit_counts),
        cmocka_unit_test(only_a_scattered_sum_of_doubles_needs_wide_atomics),
        cmocka_unit_test(a_row_that_fits_local_memory_takes_one_pass),
        cmocka_unit_test(one_long_line_fills_the_device),
        cmocka_unit_test(top_k_sorts_only_what_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
