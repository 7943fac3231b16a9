/* Strides and offsets. */
#include "harness/cases/generate/generate.h"

enum { LEAST_FAR_EXTENT = 4, MOST_FAR_EXTENT = 4200, FAR_ALIGNMENT = 256 };

static layout layout_of(const test_case *test, int input) {
    return case_input_setting(test, input, SET_LAYOUT);
}

/* With at least 4 steps, the stride itself fits in 31 bits, and only its multiples do not. */
int far_axis(const test_case *test, int input) {
    const tensor_desc *desc = &test->request.inputs[input];
    int axes[MAX_RANK], count = 0;
    for (int axis = 0; axis < desc->rank && desc_count(desc) > 0; axis++) {
        if (desc->shape[axis] >= LEAST_FAR_EXTENT && desc->shape[axis] <= MOST_FAR_EXTENT)
            axes[count++] = axis;
    }
    return count ? axes[test->settings[SET_SEED] % count] : -1;
}

static int64_t far_stride(layout kind, int64_t extent, int64_t covered) {
    const int64_t reach = INT64_C(1) << (kind == LAYOUT_FAR ? 31 : 32);
    return (MAX(reach / (extent - 1), covered) / FAR_ALIGNMENT + 1) * FAR_ALIGNMENT;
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
    placement place = {.offset = case_input_setting(test, input, SET_OFFSET)};
    const int stretched = layout_is_far(kind) ? far_axis(test, input) : -1;
    rng random = {case_stream(test, STREAM_LAYOUT) + (uint64_t)input, 0};
    int axes[MAX_RANK];
    order_axes(kind, shape->rank, test->settings[SET_SEED], &random, axes);
    const int chosen_axis = (int)(test->settings[SET_SEED] % MAX(shape->rank, 1));
    int64_t covered = 1;
    for (int depth = 0; depth < shape->rank; depth++) {
        const int axis = axes[depth];
        if (axis == broadcast_axis(test, input) || axis == stretched) continue;
        const int64_t step = kind == LAYOUT_SLICED && axis == chosen_axis ? 3 : 1;
        const int64_t stride = step * pad(kind, covered, depth, &random);
        const bool is_backward = kind == LAYOUT_REVERSED || (kind == LAYOUT_FLIPPED && axis == 0) ||
                                 (kind == LAYOUT_MIRRORED && axis == chosen_axis) ||
                                 (kind == LAYOUT_MIXED && rng_chance(&random, 40));
        place.strides[axis] = is_backward ? -stride : stride;
        covered = stride * MAX(shape->shape[axis], 1);
    }
    if (stretched >= 0)
        place.strides[stretched] = far_stride(kind, shape->shape[stretched], covered);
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
