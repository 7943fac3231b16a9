#include "harness/cases/dimension.h"

bool dimension_is_symbol(const test_case *test, int dimension) {
    return dimension >= FIRST_EXTENT_DIMENSION && !test->request.op->classic;
}

const char *dimension_name(const test_case *test, int dimension) {
    static const char *const from_last[] = {"columns", "rows",       "planes",
                                            "volumes", "4-D blocks", "5-D blocks"};
    static const char *const batches[] = {"batches",     "outer batches", "3-D batches",
                                          "4-D batches", "5-D batches",   "6-D batches"};
    const operation *op = test->request.op;
    const int rank = test->request.batch_rank;
    if (dimension >= FIRST_PARAM_DIMENSION)
        return op->params[dimension - FIRST_PARAM_DIMENSION].name;
    if (dimension >= FIRST_EXTENT_DIMENSION)
        return op->signature.extents[dimension - FIRST_EXTENT_DIMENSION];
    if (op->signature.extent_count > 0 && op->axis_index < 0) return batches[rank - 1 - dimension];
    return rank == 1 ? "elements" : from_last[rank - 1 - dimension];
}

int dimension_axis(const request *call, const tensor_pattern *pattern, int dimension) {
    const int batch_rank = pattern->has_batch ? call->batch_rank : 0;
    for (int axis = pattern->axis_count - 1; axis >= 0; axis--) {
        if (expression_dimensions(pattern->axes[axis]) >> dimension & 1) return batch_rank + axis;
    }
    if (expression_dimensions(pattern->on_axis) >> dimension & 1) return request_axis(call);
    if (pattern->on_axis && dimension == request_axis(call)) return -1;
    return dimension < batch_rank ? dimension : -1;
}

static int count_faults(test_case *test) { return request_shape_inputs(&test->request, NULL); }

/* A window needs an image as large as itself, and a size parameter has its range. */
static bool mend_one_fault(test_case *test, int kept, int *faults) {
    int64_t largest = 1;
    for (int each = 0; each < DIMENSION_COUNT; each++)
        largest = MAX(largest, dimension_get(test, each));
    const int64_t steps[] = {1, 3, 8, largest, 2 * largest, 4 * largest, 64 * largest};
    for (size_t step = 0; step <= G_N_ELEMENTS(steps); step++) {
        for (int each = 0; each < DIMENSION_COUNT; each++) {
            const int64_t before = dimension_get(test, each);
            if (each == kept || before < 0) continue;
            dimension_set(test, each, step < G_N_ELEMENTS(steps) ? before + steps[step] : 1);
            const int left = count_faults(test);
            if (left < *faults) {
                *faults = left;
                return true;
            }
            dimension_set(test, each, before);
        }
    }
    return false;
}

bool dimensions_reconcile(test_case *test, int kept) {
    int faults = count_faults(test);
    while (faults > 0 && mend_one_fault(test, kept, &faults)) continue;
    return faults == 0;
}
