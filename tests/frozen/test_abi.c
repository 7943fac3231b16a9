/* The layout and the constants of ABI 1, on which compiled plug-ins depend. */
#include "tests/unit.h"

#include <seam/fold.h>

#define AT(type, member, offset) assert_int_equal(offsetof(type, member), offset)

TEST(members_stay_where_they_are) {
    AT(seam_plugin, abi_version, 0);
    AT(seam_plugin, name, 8);
    AT(seam_plugin, supports, 16);
    AT(seam_plugin, run, 24);
    AT(seam_plugin, version, 32);
    AT(seam_plugin, open, 40);
    AT(seam_plugin, close, 48);
    AT(seam_plugin, message, 56);
    AT(seam_plugin, device_name, 64);
    AT(seam_plugin, describe, 72);
    AT(seam_plugin, allocate, 80);
    AT(seam_plugin, release, 88);
    AT(seam_plugin, upload, 96);
    AT(seam_plugin, download, 104);
    AT(seam_plugin, adopt, 112);
    AT(seam_plugin, copy, 120);
    AT(seam_plugin, synchronize, 128);
    AT(seam_plugin, timer_start, 136);
    AT(seam_plugin, timer_stop, 144);
    AT(seam_plugin, scratch_size, 152);
    AT(seam_plugin, variant_name, 160);
    AT(seam_param, name, 0);
    AT(seam_param, text, 8);
    AT(seam_param, integer, 16);
    AT(seam_param, real, 24);
    AT(seam_option, name, 0);
    AT(seam_option, value, 8);
    AT(seam_call, op, 0);
    AT(seam_call, inputs, 8);
    AT(seam_call, outputs, 16);
    AT(seam_call, params, 24);
    AT(seam_call, input_count, 32);
    AT(seam_call, output_count, 36);
    AT(seam_call, param_count, 40);
    AT(seam_call, variant, 44);
    AT(seam_call, seed, 48);
    AT(seam_call, scratch, 56);
    AT(seam_description, device, 0);
    AT(seam_description, device_name, 8);
    AT(seam_description, driver, 16);
    AT(seam_description, memory_bytes, 24);
    AT(seam_description, traits, 32);
    AT(seam_description, tile_count, 36);
    AT(seam_description, tiles, 40);
    AT(DLTensor, data, 0);
    AT(DLTensor, device, 8);
    AT(DLTensor, ndim, 16);
    AT(DLTensor, dtype, 20);
    AT(DLTensor, shape, 24);
    AT(DLTensor, strides, 32);
    AT(DLTensor, byte_offset, 40);
}

TEST(array_elements_keep_their_size) {
    assert_int_equal(sizeof(DLTensor), 48);
    assert_int_equal(sizeof(seam_param), 32);
    assert_int_equal(sizeof(seam_option), 16);
}

TEST(constants_keep_their_values) {
    const int now[] = {
        SEAM_ABI_VERSION,    SEAM_OK,           SEAM_ERROR,     SEAM_OUT_OF_MEMORY,
        SEAM_NO_DEVICE,      SEAM_DEVICE_LOST,  SEAM_SIMULATOR, SEAM_KEEPS_SUBNORMALS,
        SEAM_REFERENCE_HASH, SEAM_RUNS_ON_HOST, SEAM_F16,       SEAM_C128,
        SEAM_LAST_NONZERO,   SEAM_NAN_NONE};
    const int released[] = {1, 0, 1, 2, 3, 4, 1, 2, 4, 8, 8, 13, 7, 4};
    assert_memory_equal(now, released, sizeof released);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(members_stay_where_they_are),
                                       cmocka_unit_test(array_elements_keep_their_size),
                                       cmocka_unit_test(constants_keep_their_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
