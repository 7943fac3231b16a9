#include "conformance/huge/closed_form.h"

static stretch answer(const site *at) { return constant(pattern_is(at->test, "same")); }

static const char *const ids[] = {
    "equal/u8+u8/" PAST_2_25 "/pair=last",   "equal/u8+u8/" PAST_2_31 "/pair=last",
    "equal/u8+u8/" PAST_2_32 "/pair=last",   "equal/u8+u8/" SQUARE "/pair=same",
    "equal/f16+f16/" PAST_2_31 "/pair=last", NULL,
};

const closed_form closed_form_equal = {ids, .inputs = {landmarks, second_of_pair},
                                       .outputs = {answer}, .line_axes = SEAM_MAX_RANK};
