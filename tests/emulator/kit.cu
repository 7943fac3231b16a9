/* The kit's slots, as the emulator's build has them. */
#include "support.h"

namespace {

__global__ void trap_if(bool asked) {
    if (asked) __trap();
}

cudaError_t launch(seam_cuda *cuda, const seam_call *call) {
    SEAM_LAUNCH(trap_if, 1, 1, 0, cuda->stream, strcmp(call->op, "trap") == 0);
    return cudaSuccess;
}

const seam_plugin &plugin = *seam_cuda_plugin("test", nullptr, launch);

void bad_options_are_refused_by_name(void **) {
    const seam_option options[] = {
        {"device", "1"},       {"device", "x"},   {"resident", "65"},      {"resident", ""},
        {"threads", "upward"}, {"colour", "red"}, {"multiprocessors", "0"}};
    for (const seam_option &option : options) {
        void *state = nullptr;
        assert_int_equal(plugin.open(&option, 1, &state), SEAM_ERROR);
        assert_contains(plugin.message(state), option.name);
        free(state);
    }
}

void options_pin_the_variants(void **) {
    const seam_option options[] = {{"resident", "5"}, {"blocks", "forward"}};
    void *state = nullptr;
    assert_int_equal(plugin.open(options, 2, &state), SEAM_OK);
    assert_string_equal(plugin.variant_name(state, 0), "threads=forward,blocks=forward,resident=5");
    assert_string_equal(plugin.variant_name(state, 1), "threads=reverse,blocks=forward,resident=5");
    assert_string_equal(plugin.variant_name(state, 2),
                        "threads=shuffled,blocks=forward,resident=5");
    assert_null(plugin.variant_name(state, 3));
    plugin.close(state);
}

void a_fault_costs_one_call(void **) {
    void *state = nullptr;
    assert_int_equal(plugin.open(nullptr, 0, &state), SEAM_OK);
    seam_description description{};
    plugin.describe(state, &description);
    assert_int_equal(description.traits, SEAM_SIMULATOR);
    assert_null(plugin.allocate);
    seam_call call{};
    call.op = "trap";
    assert_int_equal(plugin.run(state, &call), SEAM_ERROR);
    assert_contains(plugin.message(state), "__trap()");
    call.op = "rest";
    assert_int_equal(plugin.run(state, &call), SEAM_OK);
    assert_int_equal(plugin.synchronize(state), SEAM_OK);
    assert_string_equal(plugin.message(state), "");
    plugin.close(state);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused_by_name),
        cmocka_unit_test(options_pin_the_variants),
        cmocka_unit_test(a_fault_costs_one_call),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
