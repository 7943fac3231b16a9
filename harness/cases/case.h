/* A case: a small value from which a whole experiment is rebuilt. It prints as its id. */
#ifndef SEAM_CASES_CASE_H
#define SEAM_CASES_CASE_H

#include "harness/cases/setting.h"
#include "harness/ops/request.h"

struct test_case {
    request request;
    int64_t settings[SETTING_COUNT];
};

/* Of an exact operation. */
domain domain_of(const request *call);

/* Why the setting cannot have its value in this case, or NULL. */
const char *case_why_invalid(const test_case *test, setting which);

/* Makes the rest agree after a change, by falling back to defaults. False if nothing can. */
bool case_repair(test_case *test);

/* The same, and whether its parameters keep the promises that planned cases make. */
bool case_is_plannable(test_case *test);

static inline const tensor_desc *case_main(const test_case *test) {
    return request_main(&test->request);
}

static inline int64_t case_input_setting(const test_case *test, int input, setting kind) {
    return test->settings[input_setting(test->request.op, input, kind)];
}

/* The axis along which positions such as `at` count, or -1 if they count through all elements. */
int case_input_axis(const test_case *test, int input);

static inline int case_axis(const test_case *test) {
    return case_input_axis(test, test->request.op->main_input);
}

/* The extent of that axis, or the number of elements. */
int64_t case_input_length(const test_case *test, int input);

static inline int64_t case_length(const test_case *test) {
    return case_input_length(test, test->request.op->main_input);
}

/* The number of elements in its largest tensor. */
int64_t case_size(const test_case *test);

/* That, or more if it has much work for each element. Time and memory limits grow with it. */
int64_t case_load(const test_case *test);

/* About how long it takes to make, run and judge, in units of what one element costs. */
double case_cost(const test_case *test);

/* Whether any setting of that sort differs from its default. */
bool case_has_any(const test_case *test, bool (*is_of_sort)(setting which));

/* Whether it is of the huge suite, whose tensors are never held whole. */
static inline bool case_is_huge(const test_case *test) {
    return test->request.op->classic ? test->settings[SET_FILL] == FILL_LANDMARKS
                                     : case_size(test) >= INT64_C(1) << 30;
}

/* Whether an input has a far layout. */
bool case_is_far(const test_case *test);

char *case_id(const test_case *test);
bool case_parse(const char *id, test_case *parsed, GError **error);

#endif
