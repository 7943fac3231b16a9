#include "conformance/huge/closed_form.h"

static const char *const ids[] = {
    "scan/u8/" PAST_2_25 "/combine=sum",
    "scan/u8/2x" PAST_2_25 "/combine=sum,axis=1",
    "scan/u8/" PAST_2_31 "/combine=sum",
    "scan/u8/" PAST_2_32 "/combine=max,in_place=values",
    "scan/u8/29x150039553/combine=max,axis=1,in_place=values",
    "scan/u8/" CUBOID "/combine=max,axis=1",
    "scan/u8/" PAST_2_31 "x2/combine=max,axis=1",
    "scan/f32/524309x4099/combine=sum,axis=1,in_place=values",
    "scan/f16/" MANY_ROWS "/combine=max,axis=1,in_place=values",
    "scan/bf16/" CUBOID "/combine=max,axis=0,in_place=values",
    "scan/u8/" CUBOID "/combine=max,axis=2",
    NULL,
};

const closed_form closed_form_scan = {ids, .inputs = {landmarks}, .outputs = {landmarks_scanned}};
