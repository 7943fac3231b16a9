/* One element of any type as a plain number, so that code over all types is one loop. */
#ifndef SEAM_CORE_ELEMENT_H
#define SEAM_CORE_ELEMENT_H

#include <seam/tensor.h>

#include <fp16.h>
#include <math.h>

/* Integers use `integer`, sign-extended if signed; floats use `real`; complex also `imaginary`. */
typedef struct number {
    uint64_t integer;
    double real;
    double imaginary;
} number;

/* The type of each half of a complex type; any other type itself. */
static inline seam_type part_type(seam_type type) {
    if (type == SEAM_C64) return SEAM_F32;
    return type == SEAM_C128 ? SEAM_F64 : type;
}

static inline int part_count(seam_type type) { return seam_is_complex(type) ? 2 : 1; }
static inline int type_bits(seam_type type) { return seam_type_info(type)->dtype.bits; }

/* The bits of the significand, the hidden one included; for an integer, of the magnitude. */
static inline int type_digits(seam_type type) {
    static const int digits[SEAM_TYPE_COUNT] = {7,  8,  15, 16, 31, 32, 63,
                                                64, 11, 8,  24, 53, 24, 53};
    return digits[type];
}

/* Finite values of a floating type lie below 2^(this + 1), normal ones from 2^(1 - this). */
static inline int type_max_exponent(seam_type type) {
    if (type == SEAM_F16) return 15;
    return part_type(type) == SEAM_F64 ? 1023 : 127;
}

/* The raw bits of an element that is not complex. */
static inline uint64_t bits_load(seam_type type, const void *at) {
    switch (seam_type_size(type)) {
    case 1: return *(const uint8_t *)at;
    case 2: return *(const uint16_t *)at;
    case 4: return *(const uint32_t *)at;
    default: return *(const uint64_t *)at;
    }
}

static inline void bits_store(seam_type type, void *at, uint64_t bits) {
    switch (seam_type_size(type)) {
    case 1: *(uint8_t *)at = (uint8_t)bits; break;
    case 2: *(uint16_t *)at = (uint16_t)bits; break;
    case 4: *(uint32_t *)at = (uint32_t)bits; break;
    default: *(uint64_t *)at = bits;
    }
}

/* bf16 is the upper half of an f32, rounded to nearest even. */
static inline uint16_t bf16_from_f32(float value) {
    const uint32_t bits = fp32_to_bits(value);
    return isnan(value) ? 0x7FC0 : (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

__attribute__((always_inline)) static inline number number_load(seam_type type, const void *at) {
    number x = {0, 0, 0};
    switch (type) {
    case SEAM_I8: x.integer = (uint64_t)(int64_t)(*(const int8_t *)at); break;
    case SEAM_U8: x.integer = *(const uint8_t *)at; break;
    case SEAM_I16: x.integer = (uint64_t)(int64_t)(*(const int16_t *)at); break;
    case SEAM_U16: x.integer = *(const uint16_t *)at; break;
    case SEAM_I32: x.integer = (uint64_t)(int64_t)(*(const int32_t *)at); break;
    case SEAM_U32: x.integer = *(const uint32_t *)at; break;
    case SEAM_F16: x.real = fp16_ieee_to_fp32_value(*(const uint16_t *)at); break;
    case SEAM_BF16: x.real = fp32_from_bits((uint32_t)(*(const uint16_t *)at) << 16); break;
    case SEAM_C64: x.imaginary = ((const float *)at)[1]; /* fall through */
    case SEAM_F32: x.real = *(const float *)at; break;
    case SEAM_C128: x.imaginary = ((const double *)at)[1]; /* fall through */
    case SEAM_F64: x.real = *(const double *)at; break;
    default: x.integer = *(const uint64_t *)at;
    }
    return x;
}

/* Integers wrap and floats round. */
__attribute__((always_inline)) static inline void number_store(seam_type type, void *at, number x) {
    switch (type) {
    case SEAM_F16: *(uint16_t *)at = fp16_ieee_from_fp32_value((float)x.real); break;
    case SEAM_BF16: *(uint16_t *)at = bf16_from_f32((float)x.real); break;
    case SEAM_C64: ((float *)at)[1] = (float)x.imaginary; /* fall through */
    case SEAM_F32: *(float *)at = (float)x.real; break;
    case SEAM_C128: ((double *)at)[1] = x.imaginary; /* fall through */
    case SEAM_F64: *(double *)at = x.real; break;
    default: bits_store(type, at, x.integer);
    }
}

/* `value` must lie within the range of an integer type. */
static inline number number_from_real(seam_type type, double value) {
    number x = {0, 0, 0};
    if (!seam_is_integer(type)) {
        x.real = value;
    } else {
        x.integer = value < 0x1p63 ? (uint64_t)(int64_t)value : (uint64_t)value;
    }
    return x;
}

/* The real part, exactly: a long double holds any 64-bit integer. */
static inline long double number_to_wide(seam_type type, number x) {
    if (!seam_is_integer(type)) return x.real;
    return seam_is_signed(type) ? (long double)(int64_t)x.integer : (long double)x.integer;
}

/* What `x` becomes once it has been stored as `type`. */
static inline number number_round(seam_type type, number x) {
    double cell[2];
    number_store(type, cell, x);
    return number_load(type, cell);
}

/* The largest finite value. */
static inline number number_highest(seam_type type) {
    number x = {0, 0, 0};
    if (seam_is_integer(type)) {
        x.integer = UINT64_MAX >> (64 - type_digits(type));
    } else {
        x.real = ldexp(2 - ldexp(1, 1 - type_digits(type)), type_max_exponent(type));
    }
    return x;
}

static inline number number_lowest(seam_type type) {
    number x = number_highest(type);
    x.integer = seam_is_signed(type) ? ~x.integer : 0;
    x.real = -x.real;
    return x;
}

static inline bool number_is_nan(number x) { return isnan(x.real) || isnan(x.imaginary); }

/* NaN is not zero, and -0.0 is. */
static inline bool number_is_zero(number x) {
    return x.integer == 0 && x.real == 0 && x.imaginary == 0;
}

static inline bool number_is_less(seam_type type, number a, number b) {
    if (!seam_is_integer(type)) return a.real < b.real;
    return seam_is_signed(type) ? (int64_t)a.integer < (int64_t)b.integer : a.integer < b.integer;
}

static inline bool real_is_same(double a, double b) { return a == b || (isnan(a) && isnan(b)); }

/* Equal in value: all NaNs are the same, and so are the two zeros. */
static inline bool number_is_same(number a, number b) {
    return a.integer == b.integer && real_is_same(a.real, b.real) &&
           real_is_same(a.imaginary, b.imaginary);
}

static inline bool type_holds(seam_type type, double value) {
    if (seam_is_integer(type)) {
        const double end = ldexp(1, type_digits(type));
        return value == floor(value) && value < end && value >= (seam_is_signed(type) ? -end : 0);
    }
    return real_is_same(number_round(type, number_from_real(type, value)).real, value);
}

#endif
