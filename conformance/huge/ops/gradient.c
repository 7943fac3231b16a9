/* Each row is a ramp from its own even height. Three tensors of 2^31 floats would not fit, so the
 * largest case passes 2^32 bytes, and the others pass 65535 blocks in each direction. */
#include "conformance/huge/closed_form.h"

static stretch ramps(const site *at) {
    return (stretch){2 * band_height(at->band) + at->k, 1, at->length};
}

static stretch down(const site *at) {
    const tensor_desc *image = request_main(&at->test->request);
    const int64_t rows = image->shape[image->rank - 2], row = at->band % rows;
    const int64_t above = at->band - (row > 0), below = at->band + (row < rows - 1);
    return constant(2 * (band_height(below) - band_height(above)) / MAX(below - above, 1));
}

static stretch across(const site *at) { return constant(at->length > 1); }

static const char *const ids[] = {
    "gradient/f32/1048583x2x2",
    "gradient/f32/3x8388593",
    "gradient/f32/16777259x2",
    "gradient/f32/32771x32779",
    NULL,
};

const closed_form closed_form_gradient = {ids, .inputs = {ramps}, .outputs = {down, across},
                                          .lines_differ = true, .most_length = 1 << 23};
