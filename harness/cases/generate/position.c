/* Positions along an input's axis: where its marks go, and where its second regime starts. */
#include "harness/cases/generate/generate.h"

walk walk_start(const test_case *test, int input) {
    const tensor_desc *desc = &test->request.inputs[input];
    walk start = {.length = case_input_length(test, input), .inner = 1};
    for (int axis = case_input_axis(test, input) + 1; axis > 0 && axis < desc->rank; axis++) {
        start.inner *= desc->shape[axis];
    }
    return start;
}

void splice_regimes(const test_case *test, int input, const tensor *first, const tensor *second) {
    const walk along = walk_start(test, input);
    const size_t step = (size_t)along.inner * seam_type_size(first->desc.type);
    const size_t slab = (size_t)along.length * step;
    const size_t kept =
        (size_t)MIN(case_input_setting(test, input, SET_SPLIT), along.length) * step;
    for (size_t start = 0; start < desc_bytes(&first->desc); start += slab) {
        memcpy(first->data + start + kept, second->data + start + kept, slab - kept);
    }
}

typedef struct marked_places {
    where spread;
    int64_t at, last;
    uint64_t seed;
} marked_places;

/* No position before this one is marked, */
static int64_t first_position(const marked_places *places) {
    if (places->spread == WHERE_LAST) return places->last;
    const bool starts_at =
        places->spread == WHERE_AT || places->spread == WHERE_TAIL || places->spread == WHERE_TWICE;
    return starts_at ? MIN(places->at, places->last) : 0;
}

/* nor any after this one. */
static int64_t last_position(const marked_places *places) {
    const bool ends_at = places->spread == WHERE_AT || places->spread == WHERE_HEAD;
    return ends_at ? MIN(places->at, places->last) : places->last;
}

/* For a position between those two. */
static bool is_marked(const marked_places *places, int64_t line_number, int64_t position,
                      int64_t index) {
    switch (places->spread) {
    case WHERE_TWICE: return position == places->at || position == places->last;
    case WHERE_PERIOD: return position % MAX(places->at, 1) == 0;
    case WHERE_ONCE: return index == places->at;
    case WHERE_SPARSE: return random_scale(random_at(~places->seed, index), 100) == 0;
    case WHERE_HALF: return random_at(~places->seed, index) & 1;
    case WHERE_LINES: return (places->seed + (uint64_t)line_number) & 1;
    case WHERE_RAGGED: {
        const uint64_t bits = random_at(~places->seed, line_number);
        const int64_t kept = (int64_t)random_scale(bits, places->last + 1);
        return places->seed & 1 ? position < kept : position > kept;
    }
    default: return true;
    }
}

void for_each_marked(const test_case *test, int input, uint64_t seed,
                     void (*plant)(const void *context, int64_t index), const void *context) {
    const walk along = walk_start(test, input);
    const marked_places places = {case_input_setting(test, input, SET_WHERE),
                                  case_input_setting(test, input, SET_AT), along.length - 1, seed};
    const int64_t count = desc_count(&test->request.inputs[input]);
    const int64_t end = last_position(&places) + 1;
    for (int64_t slab = 0; slab < count; slab += along.length * along.inner) {
        const int64_t first_line = slab / along.length;
        for (int64_t position = first_position(&places); position < end; position++) {
            const int64_t row = slab + position * along.inner;
            for (int64_t i = row; i < row + along.inner; i++) {
                if (is_marked(&places, first_line + i - row, position, i)) plant(context, i);
            }
        }
    }
}
