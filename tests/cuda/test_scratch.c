/* Scratch memory stays within 5% of the input, a fixed amount, and what docs/cuda.md adds.
 * Asking costs nothing, so the shapes here are far larger than any that could be run. */
#include <seam/tensor.h>

#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { FIXED_BYTES = 10 << 20 };

static const seam_plugin *plugin;
static void *plugin_state;

static int64_t shapes[][2] = {
    {1, 1LL << 24},  {1, (1LL << 33) + 1}, {1LL << 31, 3}, {3, 1LL << 31},
    {1LL << 27, 17}, {1 << 20, 2049},      {65537, 65537}, {255, 1LL << 24},
};

static DLTensor tensor_of(seam_type type, int rank, int64_t *shape, int64_t *strides) {
    return (DLTensor){
        .ndim = rank, .dtype = seam_type_info(type)->dtype, .shape = shape, .strides = strides};
}

static size_t bytes_of(const DLTensor *tensor) {
    return seam_element_count(tensor) * seam_type_size(seam_type_of(tensor));
}

static void check_scratch(seam_call call, const DLTensor *values, size_t extra) {
    for (call.variant = 0; plugin->variant_name(plugin_state, call.variant); call.variant++) {
        assert_true(plugin->supports(plugin_state, &call));
        assert_in_range(plugin->scratch_size(plugin_state, &call), 0,
                        FIXED_BYTES + extra + bytes_of(values) / 20);
    }
}

static void check_folds(seam_type type, int64_t *shape, int axis) {
    int64_t strides[] = {shape[1], 1}, one = 1;
    const seam_param params[] = {{"combine", "sum", 0, 0}, {"axis", "", axis, 0}};
    const DLTensor keys = tensor_of(SEAM_I32, 1, &shape[axis], &one);
    const DLTensor inputs[] = {keys, tensor_of(type, 2, shape, strides)};
    const DLTensor outputs[] = {keys, tensor_of(seam_accumulator(type), 2, shape, strides),
                                tensor_of(SEAM_I64, 1, &one, &one)};
    const DLTensor segmented[] = {inputs[1], keys};
    const seam_call calls[] = {
        {.op = "reduce_by_key", inputs, outputs, params, 2, 3, 2},
        {.op = "scan_by_key", inputs, outputs + 1, params, 2, 1, 2},
        {.op = "scan", inputs + 1, outputs + 1, params, 1, 1, 2},
        {.op = "reduce", inputs + 1, outputs + 1, params, 1, 1, 2},
        {.op = "segmented_reduce", segmented, outputs + 1, params, 2, 1, 2},
    };
    for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
        check_scratch(calls[i], &inputs[1], 0);
    }
}

static void check_sort_and_select(seam_type type, int64_t *shape) {
    int64_t strides[] = {shape[1], 1}, one = 1;
    const seam_param in_place = {"in_place", "keys", 0, 0};
    const DLTensor rows = tensor_of(type, 2, shape, strides);
    check_scratch((seam_call){.op = "sort", &rows, &rows, &in_place, 1, 1, 1}, &rows,
                  bytes_of(&rows));

    const DLTensor values = tensor_of(type, 1, &shape[1], &one);
    const DLTensor inputs[] = {values, tensor_of(SEAM_U8, 1, &shape[1], &one)};
    const DLTensor outputs[] = {values, tensor_of(SEAM_I64, 1, &one, &one)};
    check_scratch((seam_call){.op = "select", inputs, outputs, NULL, 2, 2, 0}, &values, 0);
}

static void check_top_k_and_softmax(seam_type type, int64_t *shape, int axis) {
    int64_t strides[] = {shape[1], 1}, best[] = {shape[0], shape[1]};
    best[axis] = 2;
    int64_t best_strides[] = {best[1], 1};
    const seam_param params[] = {{"axis", "", axis, 0}, {"sorted", "", 1, 0}};
    const DLTensor values = tensor_of(type, 2, shape, strides);
    const DLTensor outputs[] = {tensor_of(type, 2, best, best_strides),
                                tensor_of(SEAM_I64, 2, best, best_strides)};
    const size_t extra = 32 * shape[1 - axis] + bytes_of(&outputs[0]) + bytes_of(&outputs[1]) +
                         (axis == 0 ? bytes_of(&values) : 0);
    check_scratch((seam_call){.op = "top_k", &values, outputs, params, 1, 2, 2}, &values, extra);
    if (seam_is_integer(type)) return;
    check_scratch((seam_call){.op = "softmax", &values, &values, params, 1, 1, 1}, &values, 0);
}

static void scratch_is_bounded(void **unused) {
    (void)unused;
    void *library = dlopen(PLUGIN, RTLD_NOW);
    assert_non_null(library);
    plugin = ((const seam_plugin *(*)(void))dlsym(library, "seam_plugin_entry"))();
    assert_int_equal(plugin->open(NULL, 0, &plugin_state), SEAM_OK);
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        for (seam_type type = 0; type < SEAM_TYPE_COUNT; type++) {
            check_folds(type, shapes[i], 0);
            check_folds(type, shapes[i], 1);
            if (seam_is_complex(type)) continue;
            check_sort_and_select(type, shapes[i]);
            check_top_k_and_softmax(type, shapes[i], 0);
            check_top_k_and_softmax(type, shapes[i], 1);
        }
    }
    plugin->close(plugin_state);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(scratch_is_bounded)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
