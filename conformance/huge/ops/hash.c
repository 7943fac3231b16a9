/* The reference's bits have no closed form, so only the law is checked. */
#include "conformance/huge/closed_form.h"

static bool obeys_law(const test_case *test, const void *output, verdict *outcome) {
    const uint64_t *hashes = output;
    if (pattern_is(test, "same")) {
        return hashes[0] == hashes[1] ||
               verdict_set(outcome, STATUS_FAIL, "equal tensors hash differently");
    }
    return hashes[0] != hashes[1] ||
           verdict_set(outcome, STATUS_FAIL,
                       "tensors that differ in their last element hash alike");
}

static const char *const ids[] = {
    "hash/u8+u8/" PAST_2_25 "/pair=last",   "hash/u8+u8/" PAST_2_31 "/pair=last",
    "hash/u8+u8/" PAST_2_32 "/pair=last",   "hash/u8+u8/" SQUARE "/pair=same",
    "hash/f16+f16/" PAST_2_31 "/pair=last", NULL,
};

const closed_form closed_form_hash = {ids, .inputs = {landmarks, second_of_pair},
                                      .line_axes = SEAM_MAX_RANK, .judge = obeys_law};
