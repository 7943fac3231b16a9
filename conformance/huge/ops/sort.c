/* The keys are falling stairs and the values are positions, so a stable sort puts the stairs in the
 * other order and keeps the order within each. */
#include "conformance/huge/closed_form.h"

static stretch falling(const site *at) {
    const stairs s = stairs_at(at->length, at->k);
    return level(band_height(at->band) + s.count - s.index, s.end);
}

static stretch positions(const site *at) { return (stretch){at->k, 1, at->length}; }

static stairs source_stair(const site *at) { return stairs_at(at->length, at->length - 1 - at->k); }

static stretch sorted_keys(const site *at) {
    const stairs s = source_stair(at);
    return level(band_height(at->band) + s.count - s.index, at->length - s.begin);
}

static stretch sorted_positions(const site *at) {
    const stairs s = source_stair(at);
    return (stretch){s.begin + at->k - (at->length - s.end), 1, at->length - s.begin};
}

static const char *const ids[] = {
    "sort/u32+u32/" PAST_2_25,
    "sort/u8/16777259x3",
    "sort/u8/" PAST_2_31,
    "sort/u8/" PAST_2_32 "/in_place=keys",
    "sort/f32+u32/" PAST_2_25,
    "sort/f16/524309x4099/in_place=keys",
    "sort/u8/" MANY_ROWS "/in_place=keys",
    NULL,
};

const closed_form closed_form_sort = {ids, .inputs = {falling, positions},
                                      .outputs = {sorted_keys, sorted_positions}};
