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
    where spread;
    int64_t at, last;
    uint64_t seed;
    bool may_signal;
    line parts;
    int width;
} marker;

/* No position before this one is marked, */
static int64_t first_position(const marker *pen) {
    if (pen->spread == WHERE_LAST) return pen->last;
    const bool starts_at =
        pen->spread == WHERE_AT || pen->spread == WHERE_TAIL || pen->spread == WHERE_TWICE;
    return starts_at ? MIN(pen->at, pen->last) : 0;
}

/* nor any after this one. */
static int64_t last_position(const marker *pen) {
    return pen->spread == WHERE_AT || pen->spread == WHERE_HEAD ? MIN(pen->at, pen->last)
                                                                : pen->last;
}

/* For a position between those two. */
static bool is_marked(const marker *pen, int64_t position, int64_t index) {
    switch (pen->spread) {
    case WHERE_TWICE: return position == pen->at || position == pen->last;
    case WHERE_PERIOD: return position % MAX(pen->at, 1) == 0;
    case WHERE_ONCE: return index == pen->at;
    case WHERE_SPARSE: return random_scale(random_at(~pen->seed, index), 100) == 0;
    case WHERE_HALF: return random_at(~pen->seed, index) & 1;
    default: return true;
    }
}

static void mark_element(const marker *pen, int64_t index) {
    const uint64_t bits = random_at(pen->seed, index);
    /* Of a complex element: the real part, the imaginary part, or both. */
    const uint64_t which = pen->width == 1 ? 1 : 1 + (bits >> 16 & 0xFFFF) % 3;
    for (int part = 0; part < pen->width; part++) {
        if (!(which >> part & 1)) continue;
        line_set_integer(pen->parts, index * pen->width + part,
                         mark_bits(pen->kind, pen->parts.type, bits, pen->may_signal));
    }
}

void mark_tensor(const test_case *test, const tensor *main) {
    if (test->settings[SET_MARK] == MARK_NONE) return;
    const walk along = walk_start(test);
    const marker pen = {
        .kind = test->settings[SET_MARK],
        .spread = test->settings[SET_WHERE],
        .at = test->settings[SET_AT],
        .last = along.length - 1,
        .seed = case_stream(test, STREAM_MARK),
        /* fmin and fmax treat a signalling NaN apart, so only what moves bits is given one. */
        .may_signal = domain_of(&test->request) == DOMAIN_MOVE,
        .parts = tensor_parts(main),
        .width = part_count(main->desc.type),
    };
    const int64_t count = desc_count(&main->desc), end = last_position(&pen) + 1;
    for (int64_t slab = 0; slab < count; slab += along.length * along.inner) {
        for (int64_t position = first_position(&pen); position < end; position++) {
            const int64_t row = slab + position * along.inner;
            for (int64_t i = row; i < row + along.inner; i++) {
                if (is_marked(&pen, position, i)) mark_element(&pen, i);
            }
        }
    }
}
