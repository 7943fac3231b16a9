/* The background values of an input, within its range. Each is a function of its seed and index. */
#include "harness/cases/generate/declared.h"

enum { MOST_DEFAULT_INTEGER = 100, MOST_SMALL = 3, MEAN_OF_FAR_FILLS = 120 };

static double rounded_to(seam_type type, double value) {
    return number_round(type, (number){.real = value}).real;
}

/* The nearest value of the type at or past `value`, going the way of `direction`. */
static double rounded_inward(seam_type type, double value, int direction) {
    const double highest = (double)number_to_wide(type, number_highest(type));
    if (seam_is_integer(type)) {
        const double lowest = (double)number_to_wide(type, number_lowest(type));
        value = direction > 0 ? ceil(value) : floor(value);
        return CLAMP(value, MAX(lowest, -0x1p53), MIN(highest, 0x1p53));
    }
    value = CLAMP(value, -highest, highest);
    const double nearest = rounded_to(type, value);
    if ((nearest - value) * direction >= 0) return nearest;
    const double least_normal = ldexp(1, 1 - type_max_exponent(type));
    const double step = ldexp(MAX(fabs(value), least_normal), 1 - type_digits(type));
    return rounded_to(type, nearest + direction * step);
}

value_range input_range(const request *call, int input) {
    const value_spec *values = &operation_input(call->op, input)->values;
    const seam_type type = part_type(call->inputs[input].type);
    double high = seam_is_integer(type) ? MOST_DEFAULT_INTEGER : MOST_MAGNITUDE, low = -high;
    if (values->goes_far && type_bits(type) == 8) low = -(high = UINT8_MAX);
    if (values->kind != VALUES_ANY) {
        const bool is_below = values->kind == VALUES_INDEX || values->kind == VALUES_PERMUTATION;
        low = values->low ? expression_value(values->low, call) : 0;
        high = values->high ? expression_value(values->high, call) - is_below : 1;
    }
    low = rounded_inward(type, low, 1);
    high = rounded_inward(type, high, -1);
    return (value_range){type, low, MAX(low, high), values->kind == VALUES_ANY};
}

number range_nearest(const value_range *range, double value) {
    value = CLAMP(value, range->low, range->high);
    if (seam_is_integer(range->type)) return number_from_real(range->type, nearbyint(value));
    return (number){.real = value};
}

bool is_special_value(const value_spec *values, seam_type type, double value) {
    for (int i = 0; i < values->special_count; i++) {
        if (value == rounded_to(part_type(type), values->specials[i])) return true;
    }
    return !isfinite(value);
}

typedef struct filler {
    declared_fill fill;
    value_range range;
    bool is_whole; /* flags may be floats */
    uint64_t seed;
    walk along;
    int64_t slab; /* how many times `along` has come round */
} filler;

/* Near enough to a normal distribution, and never past 3. */
static double bell(uint64_t bits) {
    const uint64_t more = bits * UINT64_C(0x9E3779B97F4A7C15);
    const double coarse = (double)((more >> 44) + (more >> 24 & 0xFFFFF)) * 0x1p-20;
    return 2 * (random_unit(bits) + coarse - 1.5);
}

/* Random bits that all the elements of one line share. */
static uint64_t line_bits(const filler *source) {
    return random_at(~source->seed, source->slab * source->along.inner + source->along.within);
}

static double share_of_line(const filler *source) {
    return ((double)source->along.position + 0.5) / (double)source->along.length;
}

static double small_integer(uint64_t bits) {
    return (double)random_scale(bits, 2 * MOST_SMALL + 1) - MOST_SMALL;
}

/* Where `sign`, `floor` and `rint` have their steps. */
static double small_half(uint64_t bits) {
    return (double)random_scale(bits, 4 * MOST_SMALL + 1) / 2 - MOST_SMALL;
}

/* Zeros that nobody declared lie as on a chessboard, so that no line has only zeros. */
static bool may_be_zero(const tensor_desc *shape, int64_t index) {
    int64_t steps = 0;
    for (int axis = shape->rank - 1; axis >= 0; index /= shape->shape[axis--]) {
        if (shape->shape[axis] == 1) return false;
        steps += index % shape->shape[axis];
    }
    return steps % 2 == 1;
}

/* Past any mask or first maximum in common use, such as -1e4 or -65504. Only for an f64 is it past
 * 2^22, where one rounding of a logit times log2(e) would change its exponential severalfold. */
static double far_mean(const filler *source) {
    static const int exponents[] = {10, 14, 17, 20};
    const int exponent = exponents[random_scale(source->seed, G_N_ELEMENTS(exponents))];
    if (source->range.type == SEAM_F16) return ldexp(1.5, MIN(exponent, 14));
    return ldexp(1.5, source->range.type == SEAM_F64 ? exponent + 12 * (exponent > 14) : exponent);
}

/* The spread is 1, unless the type is too coarse for that. */
static double far_float(const filler *source, uint64_t bits) {
    const double mean = far_mean(source);
    return mean + bell(bits) * MAX(1, ldexp(mean, 3 - type_digits(source->range.type)));
}

/* For a float with no declared range. */
static double default_float(const filler *source, uint64_t bits) {
    switch (source->fill) {
    case DECLARED_ONES: return 1;
    case DECLARED_POSITIVE: return random_unit(bits);
    case DECLARED_NEGATIVE: return bell(bits) - 12;
    case DECLARED_SMALL: return small_integer(bits) ? small_integer(bits) : 1;
    case DECLARED_HALVES: return small_half(bits) ? small_half(bits) : 1;
    case DECLARED_TINY: return (1 + 2 * random_unit(bits)) * (bits & 1 ? -1 : 1) * LEAST_MAGNITUDE;
    case DECLARED_SPREAD: return 6 * bell(bits);
    case DECLARED_LARGE: return 60 * bell(bits);
    case DECLARED_HIGH_MEAN: return bell(bits) + MEAN_OF_FAR_FILLS;
    case DECLARED_LOW_MEAN: return bell(bits) - MEAN_OF_FAR_FILLS;
    case DECLARED_RAMP: return 8 * share_of_line(source) - 4 + bell(bits) / 16;
    case DECLARED_FALLING: return 4 - 8 * share_of_line(source) + bell(bits) / 16;
    case DECLARED_UNEVEN:
        return ldexp(bell(bits) + bell(line_bits(source)), (int)(line_bits(source) % 8) - 3);
    case DECLARED_CONSTANT: return 4 * random_unit(source->seed) - 2;
    case DECLARED_TIES: return bell(random_at(~source->seed, random_scale(bits, 3)));
    case DECLARED_FAR_HIGH: return far_float(source, bits);
    case DECLARED_FAR_LOW: return -far_float(source, bits);
    case DECLARED_FAR_SPREAD: return bell(bits) * far_mean(source) / 3;
    default: return bell(bits);
    }
}

/* From 0 at the low end of the range to 1 at the high end. */
static double share_of_range(const filler *source, uint64_t bits) {
    const double unit = random_unit(bits);
    switch (source->fill) {
    case DECLARED_POSITIVE: return 0.5 + unit / 2;
    case DECLARED_NEGATIVE: return unit / 2;
    case DECLARED_SPREAD: return unit * unit * unit * unit;
    case DECLARED_LARGE: return bits & 1 ? unit / 8 : 1 - unit / 8;
    case DECLARED_HIGH_MEAN: return 1 - unit / 64;
    case DECLARED_LOW_MEAN: return unit / 64;
    case DECLARED_RAMP: return share_of_line(source);
    case DECLARED_FALLING: return 1 - share_of_line(source);
    case DECLARED_UNEVEN: return unit * random_unit(line_bits(source));
    case DECLARED_CONSTANT: return random_unit(source->seed);
    case DECLARED_TIES: return random_unit(random_at(~source->seed, random_scale(bits, 3)));
    default: return unit;
    }
}

/* A step that is a prime larger than the range visits all of it before it repeats. */
static double distinct_index(const filler *source) {
    const uint64_t prime = UINT64_C(0x9E3779B97F4A7C55);
    const unsigned __int128 reached = (unsigned __int128)source->along.position * prime;
    return (double)(uint64_t)((reached + line_bits(source)) % (uint64_t)(source->range.high + 1));
}

static double ranged_value(const filler *source, uint64_t bits) {
    const value_range *range = &source->range;
    const double origin = CLAMP(0, range->low, range->high);
    if (source->fill == DECLARED_DISTINCT) return distinct_index(source);
    if (source->fill == DECLARED_ONES) return 1;
    if (source->fill == DECLARED_ZEROS || (source->fill == DECLARED_SPARSE && bits & 31))
        return origin;
    if (source->fill == DECLARED_SMALL || source->fill == DECLARED_HALVES) {
        const bool is_whole = source->is_whole || source->fill == DECLARED_SMALL;
        const double step = is_whole ? small_integer(bits) : small_half(bits);
        return nearbyint(origin) +
               (origin + step < range->low || origin + step > range->high ? -step : step);
    }
    const double share = share_of_range(source, bits);
    if (source->is_whole) return range->low + floor(share * (range->high - range->low + 1));
    const double value = range->low * (1 - share) + range->high * share;
    return source->fill == DECLARED_TINY ? origin + (value - origin) * LEAST_MAGNITUDE : value;
}

static number fill_value(const filler *source, uint64_t bits) {
    const value_range *range = &source->range;
    if (source->fill == DECLARED_WIDE) return (number){.integer = bits};
    if (range->is_default && !source->is_whole) {
        const double value = default_float(source, bits);
        const bool is_too_small = fabs(value) < LEAST_MAGNITUDE;
        return (number){.real = is_too_small ? copysign(LEAST_MAGNITUDE, value) + value : value};
    }
    const double value = ranged_value(source, bits);
    /* A device may flush subnormal numbers to zero. */
    const bool is_subnormal = fabs(value) < (range->type == SEAM_F16 ? 0x1p-14 : 0x1p-126);
    return range_nearest(range, is_subnormal ? 0 : value);
}

void declared_fill_tensor(const test_case *test, int input, declared_fill chosen, uint64_t seed,
                          const tensor *values) {
    filler source = {.fill = chosen,
                     .range = input_range(&test->request, input),
                     .seed = seed,
                     .along = walk_start(test, input)};
    source.is_whole = seam_is_integer(source.range.type) ||
                      operation_input(test->request.op, input)->values.kind == VALUES_FLAGS;
    source.along.inner *= part_count(values->desc.type);
    const line parts = tensor_parts(values);
    for (int64_t i = 0; i < parts.length; i++) {
        const uint64_t bits = random_at(seed, i);
        const bool is_zero = chosen == DECLARED_HALVES && source.range.is_default &&
                             bits % 4 == 0 &&
                             may_be_zero(&values->desc, i / part_count(values->desc.type));
        line_set(parts, i, is_zero ? (number){0} : fill_value(&source, bits));
        walk_step(&source.along);
        source.slab += source.along.position == 0 && source.along.within == 0;
    }
}
