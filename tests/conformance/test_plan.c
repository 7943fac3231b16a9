/* What the standard suite covers, and how it splits. */
#include "conformance/plan/config.h"
#include "conformance/plan/plan.h"
#include "harness/cases/generate/generate.h"
#include "tests/unit.h"

enum { DENSE_REACH = 4200, SHARDS = 8 };

static GArray *standard(const operation *op, int shard, int shards) {
    const plan_spec spec = {
        .suite = SUITE_STANDARD, .seed = DEFAULT_SEED, .shard = shard, .shards = shards};
    g_autoptr(GArray) planned = plan_operation(&spec, op);
    GArray *cases = g_array_sized_new(false, false, sizeof(test_case), planned->len);
    g_array_set_size(cases, planned->len);
    for (guint i = 0; i < planned->len; i++) {
        assert_true(case_parse(g_array_index(planned, planned_case, i).id,
                               &g_array_index(cases, test_case, i), NULL));
    }
    return cases;
}

TEST(every_path_has_every_length_and_a_third_pass) {
    for (int op = 0; operation_at(op)->classic; op++) {
        g_autoptr(GArray) cases = standard(operation_at(op), 1, 1);
        g_autofree unsigned *seen = g_new0(unsigned, DENSE_REACH + 1);
        int64_t largest = 0;
        for (guint i = 0; i < cases->len; i++) {
            const test_case *each = &g_array_index(cases, test_case, i);
            const tensor_desc *main = request_main(&each->request);
            largest = MAX(largest, desc_count(main));
            for (int axis = 0; main->rank <= 2 && axis < main->rank; axis++) {
                const int way =
                    main->rank == 1 ? each->settings[SET_LAYOUT] != LAYOUT_DENSE : 2 + axis;
                if (main->shape[axis] <= DENSE_REACH) seen[main->shape[axis]] |= 1u << way;
            }
        }
        const unsigned wanted = (path_exists(operation_at(op), PATH_FLAT) ? 3 : 0) |
                                (path_exists(operation_at(op), PATH_ROWS) ? 12 : 0);
        for (int length = 1; length <= DENSE_REACH; length++) {
            if (seen[length] != wanted)
                fail_msg("%s has ways %x at %d", operation_at(op)->name, seen[length], length);
        }
        assert_true(largest > 2048 * 2048);
    }
}

static char *kind_of(const request *call, bool with_type, bool with_nan) {
    const int nan = operation_find_param(call->op, "nan");
    const bool has_leading = call->op->param_count > 0 && call->op->params[0].words;
    return g_strdup_printf("%s type %d, leading %g, nan %g", call->op->name,
                           with_type ? (int)request_main(call)->type : -1,
                           has_leading ? call->params[0] : -1,
                           with_nan && nan >= 0 ? call->params[nan] : -1);
}

static void require_each_kind(const operation *op, const GArray *cases, int64_t least,
                              bool with_type, bool with_nan) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const request *call = &g_array_index(cases, test_case, i).request;
        if (desc_count(request_main(call)) > least)
            g_hash_table_add(seen, kind_of(call, with_type, with_nan));
    }
    const GArray *all = configs_of(op);
    for (guint i = 0; i < all->len; i++) {
        g_autofree char *kind = kind_of(g_array_index(all, config, i).call, with_type, with_nan);
        if (!g_hash_table_contains(seen, kind)) fail_msg("no %s past %lld", kind, (long long)least);
    }
}

TEST(each_kernel_meets_each_size_class) {
    for (int op = 0; operation_at(op)->classic; op++) {
        g_autoptr(GArray) cases = standard(operation_at(op), 1, 1);
        require_each_kind(operation_at(op), cases, 4096, true, true);
        require_each_kind(operation_at(op), cases, 64 * 4096, true, false);
        require_each_kind(operation_at(op), cases, 1 << 20, false, true);
    }
}

TEST(every_order_of_axes_is_planned) {
    g_autoptr(GArray) cases = standard(operation_named("reduce"), 1, 1);
    g_autoptr(GHashTable) orders = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < cases->len; i++) {
        const test_case *each = &g_array_index(cases, test_case, i);
        if (each->settings[SET_LAYOUT] != LAYOUT_PERMUTED ||
            request_main(&each->request)->rank != 4)
            continue;
        const placement place = place_input(each, 0);
        int order = case_axis(each);
        bool has_tie = false;
        for (int a = 0; a < 4; a++) {
            for (int b = 0; b < a; b++) {
                order = 2 * order + (place.strides[a] < place.strides[b]);
                has_tie |= place.strides[a] == place.strides[b];
            }
        }
        if (!has_tie) g_hash_table_add(orders, GINT_TO_POINTER(order));
    }
    assert_int_equal(g_hash_table_size(orders), 4 * 24);
}

TEST(shards_part_the_plan_evenly) {
    const operation *ops[] = {operation_named("histogram"), operation_named("sort")};
    for (size_t op = 0; op < G_N_ELEMENTS(ops); op++) {
        g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        double least = INFINITY, most = 0;
        for (int shard = 1; shard <= SHARDS; shard++) {
            g_autoptr(GArray) cases = standard(ops[op], shard, SHARDS);
            double elements = 0;
            for (guint i = 0; i < cases->len; i++) {
                elements += case_cost(&g_array_index(cases, test_case, i));
                assert_true(g_hash_table_add(ids, case_id(&g_array_index(cases, test_case, i))));
            }
            least = MIN(least, elements);
            most = MAX(most, elements);
        }
        g_autoptr(GArray) whole = standard(ops[op], 1, 1);
        assert_int_equal(g_hash_table_size(ids), whole->len);
        assert_true(most < 1.05 * least);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_has_every_length_and_a_third_pass),
        cmocka_unit_test(each_kernel_meets_each_size_class),
        cmocka_unit_test(every_order_of_axes_is_planned),
        cmocka_unit_test(shards_part_the_plan_evenly)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
