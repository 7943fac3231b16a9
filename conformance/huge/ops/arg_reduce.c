#include "conformance/huge/closed_form.h"

static stretch maximum(const site *at) { return constant(landmarks_folded(at, at->length)); }
static stretch last_index(const site *at) { return constant(at->length - 1); }

static const char *const ids[] = {
    "arg_reduce/u8/" PAST_2_25 "/combine=max",
    "arg_reduce/u8/" PAST_2_31 "/combine=max",
    "arg_reduce/u8/" PAST_2_32 "/combine=max",
    "arg_reduce/u8/" CUBOID "/combine=max,axis=1",
    "arg_reduce/f32/67x8388617/combine=max,axis=0",
    "arg_reduce/f32/" PAST_2_31 "/combine=max",
    "arg_reduce/f16/" MANY_ROWS "/combine=max,axis=1",
    "arg_reduce/bf16/" CUBOID "/combine=max,axis=0",
    "arg_reduce/f16/" CUBOID "/combine=max,axis=2",
    NULL,
};

const closed_form closed_form_arg_reduce = {ids, .inputs = {landmarks},
                                            .outputs = {maximum, last_index}};
