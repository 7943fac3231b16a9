/* Special values, planted over the fill. */
#include "harness/cases/generate/generate.h"

/* Just outside the fills of ordinary numbers. */
enum { BEYOND_FILL = 101 };

static uint64_t quiet_bit(seam_type type) { return UINT64_C(1) << (type_digits(type) - 2); }

uint64_t random_nan(seam_type type, uint64_t bits, bool may_signal) {
    const uint64_t quiet = quiet_bit(type);
    const uint64_t payloads[] = {quiet, quiet | (bits >> 8 & (quiet - 1)), 2 * quiet - 1,
                                 may_signal ? 1 : quiet | 1};
    return bits_of(type, INFINITY) | payloads[bits >> 1 & 3] | (bits & 1 ? sign_bit(type) : 0);
}

static uint64_t mark_bits(mark kind, seam_type type, uint64_t bits, bool may_signal) {
    static const mark extremes[] = {MARK_HIGHEST, MARK_LOWEST, MARK_ZERO,
                                    MARK_NZERO,   MARK_INF,    MARK_NINF};
    if (kind == MARK_MIXED) kind = bits >> 40 & 1 ? MARK_NANS : MARK_EXTREMES;
    if (kind == MARK_EXTREMES) kind = extremes[random_scale(bits, seam_is_integer(type) ? 4 : 6)];
    const bool has_sign = !seam_is_integer(type) || seam_is_signed(type);
    switch (kind) {
    case MARK_HIGH: return bits_of(type, BEYOND_FILL);
    case MARK_LOW: return bits_of(type, has_sign ? -BEYOND_FILL : 0);
    case MARK_HIGHEST: return bits_of_number(type, number_highest(type));
    case MARK_LOWEST: return bits_of_number(type, number_lowest(type));
    case MARK_NZERO: return seam_is_integer(type) ? UINT64_MAX : sign_bit(type);
    case MARK_ZEROS: return bits & 1 ? sign_bit(type) : 0;
    case MARK_INF: return bits_of(type, INFINITY);
    case MARK_NINF: return bits_of(type, -INFINITY);
    case MARK_NAN: return bits_of(type, INFINITY) | quiet_bit(type);
    case MARK_NNAN: return bits_of(type, -INFINITY) | quiet_bit(type);
    case MARK_NANS: return random_nan(type, bits, may_signal);
    default: return 0;
    }
}

typedef struct marker {
    mark kind;
    uint64_t seed;
    bool may_signal;
    line parts;
    int width;
} marker;

static void mark_element(const void *context, int64_t index) {
    const marker *pen = context;
    const uint64_t bits = random_at(pen->seed, index);
    /* Of a complex element: the real part, the imaginary part, or both. */
    const uint64_t which = pen->width == 1 ? 1 : 1 + (bits >> 16 & 0xFFFF) % 3;
    for (int part = 0; part < pen->width; part++) {
        if (!(which >> part & 1)) continue;
        line_set_integer(pen->parts, index * pen->width + part,
                         mark_bits(pen->kind, pen->parts.type, bits, pen->may_signal));
    }
}

static marker marker_of(const test_case *test, const tensor *main) {
    return (marker){
        .kind = test->settings[SET_MARK],
        .seed = case_stream(test, STREAM_MARK),
        /* fmin and fmax treat a signalling NaN apart, so only what moves bits is given one. */
        .may_signal = domain_of(&test->request) == DOMAIN_MOVE,
        .parts = tensor_parts(main),
        .width = part_count(main->desc.type),
    };
}

void mark_element_at(const test_case *test, const tensor *main, int64_t index) {
    const marker pen = marker_of(test, main);
    mark_element(&pen, index);
}

void mark_tensor(const test_case *test, const tensor *main) {
    if (test->settings[SET_MARK] == MARK_NONE) return;
    const marker pen = marker_of(test, main);
    for_each_marked(test, test->request.op->main_input, pen.seed, mark_element, &pen);
}
