/* The launch variants, and `copy`, which no suite covers, under each of them. */
#include "impl_openmp/variants.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const pins NOTHING_PINNED = {0, LEVEL_COUNT};

static void variants_cover_thread_counts_and_levels(void **state) {
    (void)state;
    variant variants[MAX_VARIANTS];
    const uint32_t count = list_variants(NOTHING_PINNED, variants);
    unsigned thread_counts = 0;
    bool has_portable = false;
    bool has_best = false;
    for (uint32_t i = 1; i < count; i++) {
        if (strstr(variants[i].name, "blocks=small") == NULL) continue;
        thread_counts |= 1U << variants[i].how.threads;
        has_portable |= strstr(variants[i].name, "isa=portable") != NULL;
        has_best |= strstr(variants[i].name, level_name(best_level())) != NULL;
        assert_int_equal(threads_for(&variants[i].how, 1), variants[i].how.threads);
    }
    assert_int_equal(thread_counts, 1 << 1 | 1 << 2 | 1 << 3 | 1 << 7 | 1 << 9);
    assert_true(has_portable && has_best);
    assert_non_null(strstr(variants[0].name, level_name(best_level())));
}

static void the_default_starts_no_threads_for_small_calls(void **state) {
    (void)state;
    variant variants[MAX_VARIANTS];
    list_variants((pins){8, LEVEL_COUNT}, variants);
    assert_int_equal(threads_for(&variants[0].how, SORT_COST * 1024 * 4), 1);
    assert_int_equal(threads_for(&variants[0].how, 64 << 20), 8);
}

static void options_hold_in_every_variant(void **state) {
    (void)state;
    variant variants[MAX_VARIANTS];
    assert_int_equal(list_variants((pins){5, PORTABLE}, variants), 2);
    assert_string_equal(variants[0].name, "threads=5,isa=portable,blocks=full");
    assert_string_equal(variants[1].name, "threads=5,isa=portable,blocks=small");
}

static void check_copy(const variant *with, int64_t bytes, int64_t offset) {
    enum { ROOM = 8192, GUARD = 0xFF };
    static _Alignas(256) uint8_t from[ROOM];
    static _Alignas(256) uint8_t to[ROOM];
    for (int i = 0; i < ROOM; i++) from[i] = (uint8_t)(i % 251);
    memset(to, GUARD, sizeof to);
    int64_t stride = 1;
    const DLTensor input = {from, {kDLCPU, 0}, 1, {kDLUInt, 8, 1}, &bytes, &stride, 3};
    const DLTensor output = {to, {kDLCPU, 0}, 1, {kDLUInt, 8, 1}, &bytes, &stride, offset};
    const named_operation *row = with->operations;
    while (strcmp(row->name, "copy") != 0) row++;
    row->operation->run(&(seam_call){.inputs = &input, .outputs = &output}, &with->how);
    for (int64_t i = 0; i < ROOM; i++) {
        assert_int_equal(to[i], i >= offset && i < offset + bytes ? from[i - offset + 3] : GUARD);
    }
}

static void copy_writes_its_bytes_and_no_others(void **state) {
    (void)state;
    static const int64_t sizes[] = {0, 1, 63, 64, 65, 1000, 4096, 8001};
    variant variants[MAX_VARIANTS];
    const uint32_t count = list_variants(NOTHING_PINNED, variants);
    for (uint32_t i = 0; i < count; i++) {
        for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
            check_copy(&variants[i], sizes[k], 0);
            check_copy(&variants[i], sizes[k], 37);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variants_cover_thread_counts_and_levels),
        cmocka_unit_test(the_default_starts_no_threads_for_small_calls),
        cmocka_unit_test(options_hold_in_every_variant),
        cmocka_unit_test(copy_writes_its_bytes_and_no_others)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
