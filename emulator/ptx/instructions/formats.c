#include "emulator/ptx/instructions/formats.h"

#include <fp16.h>

float_rules float_rules_of(const instruction *in) {
    const rounding mode = HAS(in, rz) || HAS(in, rzi)   ? TO_ZERO
                          : HAS(in, rm) || HAS(in, rmi) ? DOWNWARD
                          : HAS(in, rp) || HAS(in, rpi) ? UPWARD
                          : HAS(in, rna)                ? TO_NEAREST_AWAY
                                                        : TO_NEAREST;
    return (float_rules){mode, HAS(in, ftz), HAS(in, sat), HAS(in, relu), HAS(in, satfinite)};
}

/* The 19 bits of a tf32 lie at the top of its register. */
static int padding_bits(const type_facts *type) { return type == &types[TYPE_tf32] ? 13 : 0; }

double float_decode(uint64_t bits, const type_facts *type, bool flushes) {
    bits >>= padding_bits(type);
    const int mantissa = type->mantissa_bits, exponent = type->exponent_bits;
    if (flushes && (bits >> mantissa & low_bits(exponent)) == 0) bits &= ~low_bits(mantissa);
    if (exponent == 11) return as_f64(bits);
    return exponent == 8 ? as_f32(bits << (23 - mantissa))
                         : fp16_ieee_to_fp32_value((uint16_t)bits);
}

static bool rounds_up(uint64_t kept, uint64_t lost, uint64_t half, bool is_negative,
                      rounding mode) {
    switch (mode) {
    case TO_NEAREST: return lost > half || (lost == half && kept % 2 == 1);
    case TO_NEAREST_AWAY: return lost >= half;
    case TO_ZERO: return false;
    default: return lost != 0 && is_negative == (mode == DOWNWARD);
    }
}

/* The exponent and mantissa of a finite value. A carry out of the mantissa raises the exponent. */
static uint64_t encode_magnitude(double value, const type_facts *type, rounding mode) {
    const uint64_t bits = f64_bits(value), field = bits >> 52 & 0x7FF;
    const uint64_t significand = (bits & low_bits(52)) | (uint64_t)(field != 0) << 52;
    const int exponent = (int)field - 1023 + (int)low_bits(type->exponent_bits - 1);
    const int shift = MIN(52 - type->mantissa_bits + MAX(1 - exponent, 0), 63);
    const uint64_t kept =
        (significand >> shift) + ((uint64_t)MAX(exponent - 1, 0) << type->mantissa_bits);
    const bool is_negative = signbit(value);
    const uint64_t rounded = kept + rounds_up(kept, significand & low_bits(shift),
                                              UINT64_C(1) << (shift - 1), is_negative, mode);
    const uint64_t infinity = low_bits(type->exponent_bits) << type->mantissa_bits;
    return rounded < infinity ? rounded : infinity - !rounds_up(1, 1, 1, is_negative, mode);
}

uint64_t float_encode(double value, const type_facts *type, const float_rules *rules) {
    if (rules->saturates) value = value > 0 ? MIN(value, 1) : 0;
    if (rules->rectifies && value <= 0) value = 0;
    const int magnitude_bits = type->exponent_bits + type->mantissa_bits;
    const uint64_t infinity = low_bits(type->exponent_bits) << type->mantissa_bits;
    uint64_t magnitude;
    if (type->bits == 64) {
        magnitude = f64_bits(value) & INT64_MAX;
    } else if (isnan(value)) {
        return low_bits(magnitude_bits) << padding_bits(type);
    } else {
        magnitude = isinf(value) ? infinity : encode_magnitude(value, type, rules->rounding);
    }
    if (rules->stays_finite) magnitude = MIN(magnitude, infinity - 1);
    if (rules->flushes && magnitude >> type->mantissa_bits == 0) magnitude = 0;
    return ((uint64_t)(signbit(value) != 0) << magnitude_bits | magnitude) << padding_bits(type);
}

double sum_for_rounding(double a, double b, rounding mode) {
    const double sum = a + b;
    if (sum == 0 && mode == DOWNWARD) return -(-a - b); /* there x - x is -0 */
    const double part = sum - a, error = (a - (sum - part)) + (b - part);
    if (!isfinite(sum) || error == 0 || f64_bits(sum) % 2 == 1) return sum;
    return as_f64(f64_bits(sum) + ((error > 0) == (sum > 0) ? 1 : -1));
}
