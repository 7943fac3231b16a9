/* A saved case loads as the same call, with the same tensors. */
#include "harness/cases/vector.h"
#include "tests/unit.h"

#include <glib/gstdio.h>

static const char *const ids[] = {
    "transpose/bf16/2x3x4/first=2,second=1/fill=wide,mark=nans,where=half",
    "gather/c64+i32/3x4,J=0/axis=1",
    "scatter/f16+i64/3x4,J=9/combine=sum,form=along,in_place=values/fill=rounded",
    "segmented_reduce/i8+i32/9x2,S=4/out=i64/values.fill=small",
    "softmax/bf16/3x4/log=1,axis=1/mark=ninf,where=lines",
    "normalize/f16/2,N=3/kind=rms,eps=0.1,bias=none",
    "matmul/i8/2,M=3,K=0,N=2",
    "attention/f32/B=1,G=2,R=3,L=4,D=2,S=3,E=1/causal=bottom_right",
};

static void assert_same(const tensor *a, const tensor *b) {
    assert_true(desc_is_same(&a->desc, &b->desc));
    assert_memory_equal(a->data, b->data, desc_bytes(&a->desc));
}

static void remove_folder(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
}

TEST(the_newer_operations_survive_a_vector) {
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        test_case test;
        g_auto(experiment) made = {0}, loaded = {0};
        g_autoptr(GError) error = NULL;
        g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
        if (!case_parse(ids[i], &test, &error) || !experiment_generate(&test, &made) ||
            !experiment_expect(&made, &(verdict){0}) ||
            !vector_save(folder, &made, ids[i], &error) || !vector_load(folder, &loaded, &error)) {
            fail_msg("%s: %s", ids[i], error ? error->message : "no memory");
        }
        remove_folder(folder);
        g_autofree char *saved_call = case_id(&(test_case){.request = made.request});
        g_autofree char *loaded_call = case_id(&(test_case){.request = loaded.request});
        assert_string_equal(saved_call, loaded_call);
        for (int input = 0; input < made.request.input_count; input++)
            assert_same(&made.inputs[input], &loaded.inputs[input]);
        assert_same(&made.expected[0], &loaded.stored[0]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_newer_operations_survive_a_vector)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
