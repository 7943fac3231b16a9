#include "conformance/huge/closed_form.h"

static stretch maximum(const site *at) { return constant(landmarks_folded(at, at->length)); }
static stretch last_index(const site *at) { return constant(at->length - 1); }

static const char *const ids[] = {
    "arg_reduce/u8/" PAST_2_25 "/combine=max",
    "arg_reduce/u8/" PAST_2_31 "/combine=max",
    "arg_reduce/u8/" PAST_2_32 "/combine=max",
    "arg_reduce/u8/" CUBOID "/combine=max,axis=1",
    NULL,
};

const closed_form closed_form_arg_reduce = {ids, .inputs = {landmarks},
                                            .outputs = {maximum, last_index}};
