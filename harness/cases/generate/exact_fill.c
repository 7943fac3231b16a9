/* The background values of the main input. Each is a function of its seed and index alone. */
#include "harness/cases/generate/generate.h"

typedef struct filler {
    fill fill;
    domain domain;
    seam_type type; /* never complex */
    bool has_sign;
    bool wraps;  /* an unsigned sum or product, which cannot overflow */
    bool is_odd; /* subnormals to be subtracted: never beside a mark, which may be zero */
    uint64_t seed;
    int64_t length;
    int64_t period;   /* of a saw */
    double scale;     /* of a `distant` fill */
    double magnitude; /* of the terms of a sum */
    double density;   /* the share of them that is not zero */
    double peak;      /* the one element of a `wide` sum or product that uses every digit, */
    int64_t peak_at;  /* and its position */
} filler;

double distant_scale(const test_case *test) {
    const seam_type type = part_type(request_main(&test->request)->type);
    const bool is_large = case_stream(test, STREAM_FILL) & 1;
    if (type == SEAM_F16) return is_large ? 0x1p4 : 0x1p-12;
    return ldexp(1, (type == SEAM_F64 ? 200 : 40) * (is_large ? 1 : -1));
}

static double one_to(uint64_t bits, double most) {
    return (double)(int64_t)(1 + random_scale(bits, (uint64_t)most));
}

static double signed_by(const filler *source, uint64_t bits, double magnitude) {
    return source->has_sign && bits & 1 ? -magnitude : magnitude;
}

/* Random bits, but as a float never infinite, NaN or subnormal. */
static uint64_t normal_bits(const filler *source, uint64_t bits) {
    if (seam_is_integer(source->type)) return bits;
    const int shift = type_digits(source->type) - 1;
    const uint64_t bias = (uint64_t)type_max_exponent(source->type), mask = 2 * bias + 1;
    uint64_t exponent = bits >> shift & mask;
    if (source->domain == DOMAIN_DIFFERENCE) exponent = bias - 8 + exponent % 16;
    return (bits & ~(mask << shift)) | CLAMP(exponent, 1, mask - 1) << shift;
}

/* Rises through the type's range in even steps of at most 1, so that narrow types get ties. */
static uint64_t ramp_bits(const filler *source, int64_t position) {
    const double room = type_bits(source->type) == 8    ? 254
                        : type_bits(source->type) == 16 ? 65000
                                                        : 2e9;
    const double step = MIN(1, room / (double)source->length);
    const double value = floor((double)position * step) + 1;
    return bits_of(source->type,
                   value - (source->has_sign ? floor((double)source->length * step / 2) : 0));
}

/* Integers whose low bits are all zero; floats that a narrower type would flush to zero. */
static uint64_t scaled_bits(const filler *source, uint64_t bits) {
    const double small = signed_by(source, bits, one_to(bits, 10) - 1);
    if (seam_is_integer(source->type))
        return bits_of(source->type, small) << (type_bits(source->type) - 5);
    const double scale = source->type == SEAM_F64   ? 0x1p-200
                         : source->type == SEAM_F16 ? 0x1p-10
                                                    : 0x1p-40;
    return bits_of(source->type, small * scale);
}

/* Values that differ only in their lowest bits. */
static uint64_t close_bits(const filler *source, uint64_t bits) {
    const uint64_t sign = source->seed & 1 ? sign_bit(source->type) : 0;
    const uint64_t base =
        seam_is_integer(source->type) ? sign_bit(source->type) / 2 : bits_of(source->type, 3);
    return (base | sign) + (bits >> 61);
}

/* Values that differ only under the mask. */
static uint64_t masked_bits(const filler *source, uint64_t bits, uint64_t mask) {
    return normal_bits(source, (source->seed & ~mask) | (bits & mask));
}

static uint64_t subnormal_bits(const filler *source, uint64_t bits) {
    const uint64_t units =
        (uint64_t)one_to(bits, source->domain == DOMAIN_SUM ? source->magnitude : 9);
    /* Half the difference of two multiples is exact if both are even or both odd. */
    const uint64_t multiple =
        source->domain == DOMAIN_DIFFERENCE ? 2 * units + source->is_odd : units;
    return multiple | (bits & 1 ? sign_bit(source->type) : 0);
}

/* For an operation that takes any value. */
static uint64_t free_bits(const filler *source, uint64_t bits, int64_t position) {
    switch (source->fill) {
    case FILL_ZEROS: return 0;
    case FILL_POSITIVE: return bits_of(source->type, one_to(bits, 100));
    case FILL_NEGATIVE: return bits_of(source->type, -one_to(bits, 100));
    case FILL_SMALL:
        return bits_of(source->type, signed_by(source, bits, one_to(bits, 10) - 1) + 0.0);
    case FILL_SPARSE:
        return bits >> 1 & 63 ? 0 : bits_of(source->type, signed_by(source, bits, one_to(bits, 9)));
    case FILL_RAMP: return ramp_bits(source, position);
    case FILL_FALLING: return ramp_bits(source, source->length - 1 - position);
    case FILL_SAW: return ramp_bits(source, position % source->period / 2);
    case FILL_FALLING_SAW:
        return ramp_bits(source, source->length - 1 - position % source->period / 2);
    case FILL_TIES: return normal_bits(source, random_at(~source->seed, random_scale(bits, 3)));
    case FILL_SCALED: return scaled_bits(source, bits);
    case FILL_CLOSE: return close_bits(source, bits);
    case FILL_LOW_HALF:
        return masked_bits(source, bits, (UINT64_C(1) << type_bits(source->type) / 2) - 1);
    case FILL_BYTE:
        return masked_bits(source, bits,
                           UINT64_C(0xFF) << 8 * (source->seed % seam_type_size(source->type)));
    case FILL_WIDE: return normal_bits(source, bits);
    case FILL_ROUNDED:
        return bits_of(source->type, signed_by(source, bits, 0.125 + 4 * random_unit(bits)));
    case FILL_DISTANT:
        return bits_of(source->type, signed_by(source, bits, one_to(bits, 9)) * source->scale);
    case FILL_SUBNORMAL: return subnormal_bits(source, bits);
    default: return bits_of(source->type, 1);
    }
}

static uint64_t peak_bits(const filler *source, uint64_t bits) {
    const uint64_t half = (uint64_t)(source->peak / 2);
    const uint64_t odd = (half + random_scale(bits, MAX(half / 4, 1))) | 1;
    if (!seam_is_integer(source->type))
        return bits_of(source->type, signed_by(source, bits, (double)odd));
    return source->has_sign && bits & 1 ? -odd : odd;
}

/* Terms as large and as many as an exact sum allows. The two ends are never thinned out. */
static uint64_t sum_bits(const filler *source, uint64_t bits, int64_t position) {
    if (source->wraps || source->fill == FILL_ROUNDED) return free_bits(source, bits, position);
    if (source->fill == FILL_WIDE && position == source->peak_at) return peak_bits(source, bits);
    const bool is_end = position == 0 || position == source->length - 1;
    if (!is_end && (double)(bits >> 8 & 0xFFFFFF) >= source->density * 0x1p24) return 0;
    const double term = one_to(bits, source->magnitude);
    switch (source->fill) {
    case FILL_POSITIVE: return bits_of(source->type, term);
    case FILL_NEGATIVE: return bits_of(source->type, source->has_sign ? -term : term);
    case FILL_SCALED: return bits_of(source->type, signed_by(source, bits, term) / 8);
    case FILL_DISTANT: return bits_of(source->type, signed_by(source, bits, term) * source->scale);
    case FILL_SMALL:
    case FILL_WIDE: return bits_of(source->type, signed_by(source, bits, term));
    default: return free_bits(source, bits, position);
    }
}

/* Odd numbers if the product wraps. Otherwise signs, and about a dozen factors to a line. */
static uint64_t product_bits(const filler *source, uint64_t bits, int64_t position) {
    if (source->fill == FILL_ONES || source->fill == FILL_ZEROS || source->fill == FILL_SPARSE)
        return free_bits(source, bits, position);
    if (source->wraps) return free_bits(source, bits, position) | 1;
    const double share = MIN(0.5, 12 / (double)source->length);
    if (source->fill == FILL_ROUNDED) {
        return bits_of(source->type,
                       signed_by(source, bits, 1 + share * (random_unit(bits) - 0.5)));
    }
    if (source->fill == FILL_WIDE && position == source->peak_at) return peak_bits(source, bits);
    const bool is_factor =
        source->fill != FILL_WIDE && (random_unit(bits) < share || position == source->length - 1);
    const double factors[] = {2, 3, 2, seam_is_integer(source->type) ? 2 : 0.5};
    const double factor = is_factor ? factors[bits >> 1 & 3] : 1;
    if (source->fill == FILL_POSITIVE) return bits_of(source->type, factor);
    return bits_of(source->type,
                   signed_by(source, source->fill == FILL_NEGATIVE ? 1 : bits, factor));
}

static void size_terms(const test_case *test, filler *made) {
    const double budget = sum_budget(test), largest = ldexp(1, type_digits(made->type));
    const double share = budget * (made->fill == FILL_WIDE ? 0.25 : 0.75) / (double)made->length;
    const bool is_unit = made->fill == FILL_ONES;
    const bool is_plain = made->fill == FILL_POSITIVE || made->fill == FILL_NEGATIVE;
    const double usual = made->fill == FILL_WIDE ? MIN(largest - 1, 0x1p53) : is_plain ? 100 : 9;
    made->wraps = isinf(budget);
    made->magnitude = is_unit ? 1 : CLAMP(floor(share), 1, usual);
    made->density = is_unit && (double)made->length <= budget ? 1 : share / made->magnitude;
    made->peak = MIN(largest, budget + 1);
    made->peak_at = (int64_t)random_scale(made->seed, (uint64_t)made->length);
}

void fill_tensor(const test_case *test, const tensor *main) {
    const seam_type type = part_type(main->desc.type);
    filler source = {
        .fill = test->settings[SET_FILL],
        .domain = domain_of(&test->request),
        .type = type,
        .has_sign = !seam_is_integer(type) || seam_is_signed(type),
        .is_odd = test->settings[SET_MARK] == MARK_NONE,
        .seed = case_stream(test, STREAM_FILL),
        .length = MAX(case_length(test), 1),
        .period = test->settings[SET_AT] ? test->settings[SET_AT] : INT64_MAX,
        .scale = distant_scale(test),
    };
    uint64_t (*make)(const filler *, uint64_t, int64_t) = free_bits;
    if (source.domain == DOMAIN_SUM || source.domain == DOMAIN_PRODUCT) {
        make = source.domain == DOMAIN_SUM ? sum_bits : product_bits;
        size_terms(test, &source);
    }
    const line parts = tensor_parts(main);
    walk along = walk_start(test, test->request.op->main_input);
    along.inner *= part_count(main->desc.type);
    for (int64_t i = 0; i < parts.length; i++, walk_step(&along)) {
        line_set_integer(parts, i, make(&source, random_at(source.seed, i), along.position));
    }
}
