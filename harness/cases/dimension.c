#include "harness/cases/dimension.h"

int64_t dimension_get(const test_case *test, int dimension) {
    const tensor_desc *main = request_main(&test->request);
    if (dimension < DIMENSION_PARAM) return dimension < main->rank ? main->shape[dimension] : -1;
    const char *swept = test->request.op->swept_param;
    return swept ? (int64_t)request_number(&test->request, swept) : -1;
}

void dimension_set(test_case *test, int dimension, int64_t value) {
    if (dimension < DIMENSION_PARAM) {
        case_main(test)->shape[dimension] = value;
    } else {
        request_set(&test->request, test->request.op->swept_param, (double)value);
    }
}

const char *dimension_name(const test_case *test, int dimension) {
    static const char *const from_last[] = {"columns", "rows", "planes", "volumes"};
    const int rank = request_main(&test->request)->rank;
    if (dimension == DIMENSION_PARAM) return test->request.op->swept_param;
    return rank == 1 ? "elements" : from_last[rank - 1 - dimension];
}
