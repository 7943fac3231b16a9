/* Which cases the huge suite has, and which others its formulas can answer. */
#include "conformance/huge/plan.h"

#include "conformance/huge/huge.h"
#include "conformance/huge/rows.h"

static const closed_form *const closed_forms[MAX_OPERATIONS] = {
#define SEAM_OP(name) &closed_form_##name,
#include <seam/ops.def>
#undef SEAM_OP
};

/* Bands are few enough to be written quickly, and many enough that a wrong line shows. */
enum { MOST_BANDS = 1009 };

/* The sum of so many landmarks is exact in f32, in any order. */
enum { MOST_FLOAT_TERMS = 1 << 23 };

void huge_plan(const operation *op, GArray *cases) {
    if (!op->classic) {
        rows_plan(op, cases);
        return;
    }
    for (const char *const *id = closed_forms[operation_index(op)]->ids; *id; id++) {
        test_case planned;
        g_autoptr(GError) error = NULL;
        if (!case_parse(*id, &planned, &error)) g_error("%s: %s", *id, error->message);
        planned.settings[SET_FILL] = FILL_LANDMARKS;
        g_array_append_val(cases, planned);
    }
}

bool huge_covers(const operation *op) {
    g_autoptr(GArray) planned = g_array_new(false, false, sizeof(test_case));
    huge_plan(op, planned);
    return planned->len > 0;
}

/* Whether the case is the planned one but for its shape, axis, launch and seed. */
static bool resembles(const test_case *test, test_case planned) {
    const request *call = &test->request;
    planned.request.batch_rank = call->batch_rank;
    memcpy(planned.request.batch, call->batch, sizeof call->batch);
    if (call->op->axis_index >= 0)
        planned.request.params[call->op->axis_index] = request_axis(call);
    planned.settings[SET_LAUNCH] = test->settings[SET_LAUNCH];
    planned.settings[SET_SEED] = test->settings[SET_SEED];
    if (!case_repair(&planned)) return false;
    g_autofree char *wanted = case_id(test);
    g_autofree char *offered = case_id(&planned);
    return strcmp(wanted, offered) == 0;
}

const closed_form *closed_form_of(const test_case *test) {
    const closed_form *known = closed_forms[operation_index(test->request.op)];
    const tensor_desc *main = request_main(&test->request);
    if (desc_count(main) == 0) return NULL;
    const int64_t length = sheet_of(test, known, main, NULL).length;
    if (known->most_length != 0 && length > known->most_length) return NULL;
    const bool sums_floats =
        !seam_is_integer(main->type) && request_is(&test->request, "combine", "sum");
    if (sums_floats && length > MOST_FLOAT_TERMS) return NULL;
    g_autoptr(GArray) planned = g_array_new(false, false, sizeof(test_case));
    huge_plan(test->request.op, planned);
    for (guint i = 0; i < planned->len; i++) {
        if (resembles(test, g_array_index(planned, test_case, i))) return known;
    }
    return NULL;
}

sheet sheet_of(const test_case *test, const closed_form *known, const tensor_desc *shape,
               formula *values) {
    const tensor_desc *main = request_main(&test->request);
    const int last = case_axis(test) < 0 ? main->rank - 1 : case_axis(test);
    const int first = MAX(last - MAX(known->line_axes - 1, 0), 0);
    sheet made = {test, values, shape->type, .outer = 1, .inner = 1, .main_length = 1};
    for (int axis = 0; axis < main->rank; axis++) {
        *(axis < first  ? &made.outer
          : axis > last ? &made.inner
                        : &made.main_length) *= main->shape[axis];
    }
    /* Keys and counts serve every line. */
    if (shape->rank == 1 && known->line_axes == 0) made.outer = made.inner = 1;
    const int64_t lines = made.outer * made.inner;
    made.length = desc_count(shape) / lines;
    made.lines_per_band = known->lines_differ ? 1 : lines / MOST_BANDS + 1;
    return made;
}
