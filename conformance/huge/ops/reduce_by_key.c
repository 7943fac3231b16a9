/* Past 2^31 keys, those that go in and those that come out would not fit together. There the keys
 * are one value with a stride of 0. */
#include "conformance/huge/closed_form.h"

static stretch run_keys(const site *at) { return (stretch){at->k, 1, at->length}; }

/* A run's length, or the landmark at its end. */
static stretch run_totals(const site *at) {
    const int64_t width = run_width(at), end = MIN((at->k + 1) * width, at->length);
    if (!request_is(&at->test->request, "combine", "count")) {
        return level(landmarks_folded(at, end), at->k + 1);
    }
    return level(end - at->k * width, MAX(at->length / width, at->k + 1));
}

static stretch run_count(const site *at) {
    return constant((at->length + run_width(at) - 1) / run_width(at));
}

static const char *const ids[] = {
    "reduce_by_key/i32+u8/" PAST_2_25 "/combine=count/keys=one",
    "reduce_by_key/i32+u8/" PAST_2_25 "/combine=count/keys=unique",
    "reduce_by_key/i32+u8/1074790438/combine=count/keys=period",
    "reduce_by_key/i32+u8/" PAST_2_31 "/combine=max/keys=one,other_layout=broadcast",
    "reduce_by_key/i32+u8/" SQUARE "/combine=max,axis=1/keys=period",
    "reduce_by_key/i32+u8/" SQUARE "/combine=max,axis=0/keys=period",
    "reduce_by_key/i32+f16/524309x4099/combine=max,axis=1/keys=period",
    NULL,
};

const closed_form closed_form_reduce_by_key = {ids, .inputs = {run_numbers, landmarks},
                                               .outputs = {run_keys, run_totals, run_count}};
