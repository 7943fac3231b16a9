/* Special values, planted over the fill. */
#include "conformance/generate/generate.h"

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

static bool is_marked(where spread, int64_t at, const walk *along, int64_t index, uint64_t seed) {
    const int64_t position = along->position, last = along->length - 1;
    switch (spread) {
    case WHERE_AT: return position == MIN(at, last);
    case WHERE_LAST: return position == last;
    case WHERE_ALL: return true;
    case WHERE_HEAD: return position <= at;
    case WHERE_TAIL: return position >= MIN(at, last);
    case WHERE_TWICE: return position == at || position == last;
    case WHERE_PERIOD: return position % MAX(at, 1) == 0;
    case WHERE_ONCE: return index == at;
    case WHERE_SPARSE: return random_scale(random_at(~seed, index), 100) == 0;
    default: return random_at(~seed, index) & 1;
    }
}

void mark_tensor(const test_case *of, const tensor *main) {
    const mark kind = of->settings[SET_MARK];
    if (kind == MARK_NONE) return;
    const line parts = tensor_parts(main);
    const int width = part_count(main->form.type);
    const uint64_t seed = case_stream(of, STREAM_MARK);
    /* fmin and fmax treat a signalling NaN apart, so only what moves bits is given one. */
    const bool may_signal = domain_of(&of->request) == DOMAIN_MOVE;
    const where spread = of->settings[SET_WHERE];
    const int64_t at = of->settings[SET_AT], count = form_count(&main->form);
    walk along = walk_start(of);
    for (int64_t i = 0; i < count; i++, walk_step(&along)) {
        if (!is_marked(spread, at, &along, i, seed)) continue;
        const uint64_t bits = random_at(seed, i);
        /* Of a complex element: the real part, the imaginary part, or both. */
        const uint64_t which = width == 1 ? 1 : 1 + (bits >> 16 & 0xFFFF) % 3;
        for (int part = 0; part < width; part++) {
            if (!(which >> part & 1)) continue;
            line_set_integer(parts, i * width + part,
                             mark_bits(kind, parts.type, bits, may_signal));
        }
    }
}
