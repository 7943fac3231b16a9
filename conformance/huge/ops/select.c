/* The values are stairs, and each loses its first element, so the count is as huge as the input. */
#include "conformance/huge/closed_form.h"

static stretch values(const site *at) {
    const stairs s = stairs_at(at->length, at->k);
    return level(s.index, s.end);
}

static stretch flags(const site *at) {
    const stairs s = stairs_at(at->length, at->k);
    return at->k == s.begin ? level(0, at->k + 1) : level(1, s.end);
}

static stretch kept(const site *at) {
    const int64_t width = stairs_at(at->length, 0).width - 1, index = at->k / width;
    return level(index, (index + 1) * width);
}

static stretch count(const site *at) {
    return constant(at->length - stairs_at(at->length, 0).count);
}

static const char *const ids[] = {
    "select/u8+u8/" PAST_2_25,
    "select/u8+u8/" PAST_2_31,
    "select/u8+u8/" PAST_2_32 "/in_place=values",
    "select/f16+u8/" PAST_2_31 "/in_place=values",
    NULL,
};

const closed_form closed_form_select = {ids, .inputs = {values, flags}, .outputs = {kept, count}};
