#include "conformance/huge/closed_form.h"

static stretch total(const site *at) { return constant(landmarks_folded(at, at->length)); }

static const char *const ids[] = {
    "reduce/u8/" PAST_2_25 "/combine=sum",
    "reduce/u8/" PAST_2_31 "/combine=sum",
    "reduce/u8/" PAST_2_32 "/combine=max",
    "reduce/u8/33x130182331/combine=sum,axis=0",
    "reduce/u8/" CUBOID "/combine=max,axis=1",
    "reduce/u8/" PAST_2_31 "x2/combine=max,axis=1",
    "reduce/f32/524309x4099/combine=sum,axis=1",
    "reduce/f16/" MANY_ROWS "/combine=max,axis=1",
    "reduce/bf16/" CUBOID "/combine=max,axis=0",
    "reduce/f16/" CUBOID "/combine=max,axis=2",
    NULL,
};

const closed_form closed_form_reduce = {ids, .inputs = {landmarks}, .outputs = {total}};
