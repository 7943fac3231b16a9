/* An id that parses prints as one that parses to itself, and a small one generates. */
#include "harness/cases/experiment.h"
#include "tests/fuzz/fuzz.h"

static bool is_small(const test_case *test) {
    const tensor_desc *main = request_main(&test->request);
    int64_t box = 1;
    for (int axis = 0; axis < main->rank; axis++) box *= MAX(main->shape[axis], 1);
    return box <= 300 && case_size(test) <= 3000 && request_number(&test->request, "bins") <= 3000;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    test_case parsed, again;
    if (!case_parse(text ? text : "", &parsed, &error)) {
        g_assert(error != NULL);
        return 0;
    }
    g_autofree char *id = case_id(&parsed);
    g_assert(case_parse(id, &again, NULL));
    g_autofree char *same = case_id(&again);
    g_assert_cmpstr(id, ==, same);
    g_auto(experiment) made = {0};
    g_assert(!is_small(&parsed) ||
             (experiment_generate(&parsed, &made) && experiment_expect(&made, &(verdict){0})));
    return 0;
}
