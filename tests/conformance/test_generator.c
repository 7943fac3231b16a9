/* Properties of every case of a quick suite: what the docs promise an implementation. */
#include "conformance/plan/plan.h"
#include "harness/cases/experiment.h"
#include "harness/ops/builtin/fold_rules.h"
#include "harness/ops/builtin/scatter.h"
#include "reference/fold.h"
#include "tests/unit.h"

#define REQUIRE(condition, test)                                                                   \
    if (!(condition)) fail_msg("%s breaks %s", case_id(test), #condition)

typedef void (*property)(const test_case *test, const experiment *made);

static void for_each_case(property check) {
    for (int op = 0; op < operation_count(); op++) {
        const plan_spec spec = {.suite = SUITE_QUICK, .seed = 5, .shard = 1, .shards = 1};
        g_autoptr(GArray) cases = plan_operation(&spec, operation_at(op));
        assert_true(cases->len > 1000);
        for (guint i = 0; i < cases->len; i++) {
            test_case parsed, *test = &parsed;
            assert_true(case_parse(g_array_index(cases, planned_case, i).id, test, NULL));
            g_auto(experiment) made = {0};
            assert_true(experiment_generate(test, &made));
            check(test, &made);
        }
    }
}

static void id_rebuilds_the_inputs(const test_case *test, const experiment *made) {
    g_autofree char *id = case_id(test);
    test_case parsed;
    REQUIRE(case_parse(id, &parsed, NULL), test);
    g_autofree char *again = case_id(&parsed);
    assert_string_equal(id, again);
    g_autofree char *first = made->has_first ? case_id(&made->first) : g_strdup(id);
    test_case parsed_first;
    REQUIRE(case_parse(first, &parsed_first, NULL), test);
    g_auto(experiment) remade = {0};
    assert_true(experiment_generate(&parsed, &remade));
    for (int i = 0; i < test->request.input_count; i++) {
        REQUIRE(desc_is_same(&made->inputs[i].desc, &remade.inputs[i].desc), test);
        REQUIRE(
            !memcmp(made->inputs[i].data, remade.inputs[i].data, desc_bytes(&made->inputs[i].desc)),
            test);
    }
}

static void special_values_come_only_where_allowed(const test_case *test, const experiment *made) {
    const request *call = &test->request;
    if (call->op->hooks == NULL) return;
    const bool tests_truth = request_fold(call).combine >= SEAM_COUNT;
    const bool bars_nan =
        (request_is(call, "nan", "none") && !tests_truth) ||
        (call->op == operation_named("scatter") && !request_is(call, "combine", "set"));
    for (int input = 0; input < call->input_count; input++) {
        const line parts = tensor_parts(&made->inputs[input]);
        const bool is_alike = input == 0 || desc_is_same(&call->inputs[0], &call->inputs[1]) ||
                              !call->op->hooks->takes_pair;
        for (int64_t i = 0; is_alike && !seam_is_integer(parts.type) && i < parts.length; i++) {
            const double x = line_get(parts, i).real;
            const bool is_subnormal =
                x != 0 && fabs(x) < ldexp(1, 1 - type_max_exponent(parts.type));
            REQUIRE(!(bars_nan && isnan(x)), test);
            REQUIRE(!is_subnormal || made->needs_subnormals || call->op->hooks->only_copies, test);
        }
    }
}

/* The farthest that a partial result can get, in the worst order. */
typedef struct worst {
    long double up, down;
} worst;

static void widen(worst *so_far, seam_combine combine, long double x) {
    if (!isfinite(x) || x == 0) return;
    if (combine == SEAM_SUM) *(x > 0 ? &so_far->up : &so_far->down) += fabsl(x);
    if (combine == SEAM_PRODUCT) *(fabsl(x) > 1 ? &so_far->up : &so_far->down) *= fabsl(x);
}

static void check_line(const test_case *test, const seam_fold *fold, line values,
                       const tensor *keys) {
    const seam_type type = fold_output(&test->request).type;
    const long double highest = number_to_wide(type, number_highest(type));
    worst start = {fold->combine == SEAM_PRODUCT, fold->combine == SEAM_PRODUCT};
    if (fold->has_init) widen(&start, fold->combine, fold->init);
    worst reach = start;
    for (int64_t i = 0; i < values.length; i++) {
        const line labels = keys ? tensor_flat(keys) : values;
        if (keys && i && line_get(labels, i).integer != line_get(labels, i - 1).integer)
            reach = start;
        number x = line_get(values, i);
        if (fold_admits(fold, &x)) widen(&reach, fold->combine, number_to_wide(values.type, x));
        REQUIRE(reach.up <= highest && reach.down <= highest + 1, test);
        if (fold->combine == SEAM_PRODUCT) REQUIRE(reach.down * highest >= 4, test);
    }
}

static void no_cell_overflows(const test_case *test, const experiment *made) {
    const seam_type type = case_main(test)->type;
    if (seam_is_integer(type) && !seam_is_signed(type)) return;
    const long double highest = number_to_wide(type, number_highest(type));
    const int axis = case_axis(test);
    for (int64_t l = 0; l < tensor_line_count(&made->inputs[0], axis); l++) {
        const line values = tensor_line(&made->inputs[0], axis, l);
        const line updates = tensor_line(&made->inputs[2], axis, l);
        const line indices = scatter_indices(made->inputs, axis, l);
        g_autofree worst *cells = g_new0(worst, values.length);
        for (int64_t i = 0; i < values.length; i++)
            widen(&cells[i], SEAM_SUM, number_to_wide(type, line_get(values, i)));
        for (int64_t j = 0; j < updates.length; j++) {
            worst *cell = &cells[index_at(indices, j)];
            REQUIRE(isfinite(real_at(updates, j)), test);
            widen(cell, SEAM_SUM, number_to_wide(type, line_get(updates, j)));
            REQUIRE(cell->up <= highest && cell->down <= highest + 1, test);
        }
    }
}

static void check_segments(const test_case *test, const seam_fold *fold, line values,
                           line offsets) {
    for (int64_t s = 0; s + 1 < offsets.length; s++) {
        const int64_t start = index_at(offsets, s), end = index_at(offsets, s + 1);
        check_line(test, fold,
                   (line){values.type, line_at(values, start), values.step, end - start}, NULL);
    }
}

static void no_order_overflows(const test_case *test, const experiment *made) {
    const domain use = test->request.op->hooks ? domain_of(&test->request) : DOMAIN_MOVE;
    if (use != DOMAIN_SUM && use != DOMAIN_PRODUCT) return;
    if (test->request.op == operation_named("scatter")) {
        no_cell_overflows(test, made);
        return;
    }
    const seam_type type = fold_output(&test->request).type;
    if (seam_is_integer(type) && !seam_is_signed(type)) return;
    const seam_fold fold = request_fold(&test->request);
    const tensor *values = &made->inputs[test->request.op->main_input];
    for (int64_t l = 0; l < tensor_line_count(values, fold.axis); l++) {
        const line along = tensor_line(values, fold.axis, l);
        if (test->request.op == operation_named("segmented_reduce")) {
            check_segments(test, &fold, along, tensor_flat(&made->inputs[1]));
        } else {
            check_line(test, &fold, along, values == made->inputs ? NULL : made->inputs);
        }
    }
}

/* The same check as a user's own files get: shapes that agree, and indices in range. */
static void inputs_are_legal(const test_case *test, const experiment *made) {
    request again = test->request;
    tensor inputs[MAX_INPUTS];
    memcpy(inputs, made->inputs, sizeof inputs);
    for (int i = 0; i < again.op->signature.extent_count; i++) again.extents[i] = -1;
    again.given = (1u << again.op->param_count) - 1;
    REQUIRE(request_complete_for(&again, inputs, again.input_count, NULL), test);
}

/* With a stride of 0 the plug-in sees one slice, so the reference must see the same. */
static void placement_keeps_every_element(const test_case *test, const experiment *made) {
    static const seam_plugin host = {0};
    const device on = {.plugin = &host};
    for (int i = 0; i < test->request.input_count; i++) {
        const tensor *input = &made->inputs[i];
        placement place = made->staging.inputs[i];
        if (placement_is_far(&input->desc, &place)) continue; /* it has a mapping of its own */
        size_t origin = 0;
        const size_t span = placement_span(&input->desc, &place, &origin);
        buffer image = {.offsets =
                            buffer_offsets_plan(&on, span, 0, guard_fence(made->staging.guard))};
        g_autofree char *bytes = image.sent = g_malloc(image.offsets.size);
        guard_embed(&image, input, &place, made->staging.guard, 0);
        tensor_desc shape = input->desc;
        const DLTensor placed = {
            .ndim = shape.rank, .shape = shape.shape, .strides = place.strides};
        const line all = tensor_flat(input);
        for (int64_t j = 0; j < all.length; j++) {
            const char *at =
                bytes + image.offsets.first + origin + seam_element_offset(&placed, j) * all.step;
            REQUIRE(memcmp(at, line_at(all, j), (size_t)all.step) == 0, test);
        }
    }
}

static void has_every_property(const test_case *test, const experiment *made) {
    id_rebuilds_the_inputs(test, made);
    inputs_are_legal(test, made);
    special_values_come_only_where_allowed(test, made);
    no_order_overflows(test, made);
    placement_keeps_every_element(test, made);
}

TEST(quick_suites) { for_each_case(has_every_property); }

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(quick_suites)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
