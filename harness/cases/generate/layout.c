/* Strides and offsets. */
#include "harness/cases/generate/generate.h"

static layout layout_of(const test_case *test, int input) {
    return test->settings[input == test->request.op->main_input ? SET_LAYOUT : SET_OTHER_LAYOUT];
}

int broadcast_axis(const test_case *test, int input) {
    const int rank = test->request.inputs[input].rank;
    switch (layout_of(test, input)) {
    case LAYOUT_BROADCAST: return 0;
    case LAYOUT_REPEATED: return rank - 2;
    case LAYOUT_SMEARED: return rank - 1;
    default: return -1;
    }
}

/* The axes from the one that is innermost in memory to the outermost. Seeds in a row give each
 * `permuted` order in turn. */
static void order_axes(layout kind, int rank, int64_t seed, rng *random, int *axes) {
    for (int i = 0; i < rank; i++) axes[i] = kind == LAYOUT_TRANSPOSED ? i : rank - 1 - i;
    for (int i = rank - 1; (kind == LAYOUT_MIXED || kind == LAYOUT_PERMUTED) && i > 0; i--) {
        const int other = (int)(kind == LAYOUT_MIXED ? rng_below(random, i + 1) : seed % (i + 1));
        const int held = axes[i];
        axes[i] = axes[other];
        axes[other] = held;
        seed /= i + 1;
    }
}

/* The stride of the next axis out, given what the axes inside it cover. */
static int64_t pad(layout kind, int64_t covered, int depth, rng *random) {
    switch (kind) {
    case LAYOUT_STEPPED: return depth == 0 ? 2 : covered;
    case LAYOUT_PADDED: return depth == 0 ? 1 : covered + 1;
    case LAYOUT_PITCHED: return depth == 1 ? (covered / 4 + 1) * 4 : covered;
    case LAYOUT_MIXED: return covered + rng_below(random, 3);
    default: return covered;
    }
}

placement place_input(const test_case *test, int input) {
    const tensor_desc *shape = &test->request.inputs[input];
    const layout kind = layout_of(test, input);
    const bool is_main = input == test->request.op->main_input;
    placement place = {.offset = test->settings[is_main ? SET_OFFSET : SET_OTHER_OFFSET]};
    rng random = {case_stream(test, STREAM_LAYOUT) + (uint64_t)input, 0};
    int axes[SEAM_MAX_RANK];
    order_axes(kind, shape->rank, test->settings[SET_SEED], &random, axes);
    const int chosen_axis = (int)(test->settings[SET_SEED] % shape->rank);
    int64_t covered = 1;
    for (int depth = 0; depth < shape->rank; depth++) {
        const int axis = axes[depth];
        if (axis == broadcast_axis(test, input)) continue;
        const int64_t step = kind == LAYOUT_SLICED && axis == chosen_axis ? 3 : 1;
        const int64_t stride = step * pad(kind, covered, depth, &random);
        const bool is_backward = kind == LAYOUT_REVERSED || (kind == LAYOUT_FLIPPED && axis == 0) ||
                                 (kind == LAYOUT_MIRRORED && axis == chosen_axis) ||
                                 (kind == LAYOUT_MIXED && rng_chance(&random, 40));
        place.strides[axis] = is_backward ? -stride : stride;
        covered = stride * MAX(shape->shape[axis], 1);
    }
    return place;
}

void broadcast_input(const test_case *test, int input, const tensor *elements) {
    const int axis = broadcast_axis(test, input);
    if (axis < 0 || desc_count(&elements->desc) == 0) return;
    for (int64_t l = 0; l < tensor_line_count(elements, axis); l++) {
        const line along = tensor_line(elements, axis, l);
        for (int64_t i = 0; i + 1 < along.length; i++) line_move(along, i, along, along.length - 1);
    }
}
