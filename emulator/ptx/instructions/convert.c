/* cvt, between every two types. */
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/instructions/lanewise.h"

#include <fp16.h>

static double round_to_whole(double value, rounding mode) {
    return mode == TO_ZERO    ? trunc(value)
           : mode == DOWNWARD ? floor(value)
           : mode == UPWARD   ? ceil(value)
                              : nearbyint(value);
}

/* In cvt, .ftz concerns only the 32-bit side. */
static double decode_source(const instruction *in, uint64_t bits) {
    return float_decode(bits, type_of(in, 1), HAS(in, ftz) && in->types[1] == TYPE_f32);
}

static uint64_t encode_result(const instruction *in, double value) {
    float_rules rules = float_rules_of(in);
    rules.flushes &= in->types[0] == TYPE_f32;
    return float_encode(value, type_of(in, 0), &rules);
}

static uint64_t float_as_integer(const instruction *in, uint64_t bits) {
    const type_facts *to = type_of(in, 0);
    const double value = round_to_whole(decode_source(in, bits), float_rules_of(in).rounding);
    if (isnan(value))
        return to->bits == 64 || in->types[1] == TYPE_f64 ? extend(to->mask / 2 + 1, to) : 0;
    return saturate(fabs(value) < 0x1p62 ? (int64_t)value : (__int128)CLAMP(value, -0x1p64, 0x1p64),
                    to);
}

/* Both halves of a 64-bit integer are exact as doubles, which leaves one sum to round. */
static uint64_t integer_as_float(const instruction *in, uint64_t bits) {
    const __int128 value = exactly(bits, type_of(in, 1));
    const double high = (double)(int64_t)(value >> 32) * 0x1p32, low = (uint32_t)value;
    if (in->types[0] != TYPE_f64) return encode_result(in, sum_for_rounding(high, low, TO_NEAREST));
    const double nearest = high + low;
    const rounding mode = float_rules_of(in).rounding;
    const __int128 error = mode == TO_NEAREST ? 0 : value - (__int128)nearest;
    const bool wants_more = mode == UPWARD || (mode == TO_ZERO && value < 0);
    const bool is_right = error == 0 || (error < 0) == wants_more;
    return encode_result(in, is_right ? nearest
                                      : nextafter(nearest, wants_more ? INFINITY : -INFINITY));
}

static uint64_t pack_saturated(uint64_t high, uint64_t low, uint64_t above, const type_facts *t) {
    const uint64_t a = saturate((int32_t)high, t) & t->mask,
                   b = saturate((int32_t)low, t) & t->mask;
    return (above << t->bits | a) << t->bits | b;
}

static const char *prepare_resize(instruction *in) {
    in->detail = in->types[1];
    return NULL;
}

static inline uint64_t half_bits(float value) {
    return isnan(value) ? INT16_MAX : fp16_ieee_from_fp32_value(value);
}

LANEWISE(resize, extend(extend(a, &types[detail]), &t))
LANEWISE(resize_saturating, saturate(exactly(a, type_of(in, 1)), &t))
LANEWISE(to_integer, float_as_integer(in, a))
LANEWISE(from_integer, integer_as_float(in, a))
LANEWISE(reformat, encode_result(in, decode_source(in, a)))
LANEWISE(to_whole,
         encode_result(in, round_to_whole(decode_source(in, a), float_rules_of(in).rounding)))
LANEWISE(pack_floats, encode_result(in, as_f32(a)) << 16 | encode_result(in, as_f32(b)))
LANEWISE(pack_integers, pack_saturated(a, b, c, &t))
LANEWISE(f32_from_s32, f32_bits((float)(int32_t)a))
LANEWISE(f32_from_f16, f32_bits(fp16_ieee_to_fp32_value((uint16_t)a)))
LANEWISE(f32_from_f64, f32_bits((float)as_f64(a)))
LANEWISE(f16_from_f32, half_bits(as_f32(a)))
LANEWISE(f64_from_f32, f64_bits(as_f32(a)))

#define ALL_INTEGERS "u8|s8|" INTEGERS
#define FLOATS "f16|bf16|f32|f64"
#define TO_WHOLE "rni|rzi|rmi|rpi"

const opcode convert_opcodes[] = {
    {"cvt", ALL_INTEGERS " " ALL_INTEGERS, "", "ds", resize, UNSET_MOVES, prepare_resize},
    {"cvt", ALL_INTEGERS " " ALL_INTEGERS, "sat", "ds", resize_saturating},
    {"cvt", ALL_INTEGERS " " FLOATS, TO_WHOLE " [ftz] [sat]", "ds", to_integer},
    {"cvt", "f32 s32", "rn", "ds", f32_from_s32},
    {"cvt", FLOATS " " ALL_INTEGERS, ROUNDINGS " [ftz] [sat]", "ds", from_integer},
    {"cvt", "f32 f16", "", "ds", f32_from_f16},
    {"cvt", "f32 f64", "rn", "ds", f32_from_f64},
    {"cvt", "f16 f32", "rn", "ds", f16_from_f32},
    {"cvt", "f64 f32", "", "ds", f64_from_f32},
    {"cvt", FLOATS " " FLOATS, "[" ROUNDINGS "] [ftz] [sat] [relu] [satfinite]", "ds", reformat},
    {"cvt", FLOATS " " FLOATS, TO_WHOLE " [ftz] [sat]", "ds", to_whole},
    {"cvt", "tf32 f32", "rna|rn|rz [relu] [satfinite]", "ds", reformat},
    {"cvt", "f16x2|bf16x2 f32", "rn|rz [relu] [satfinite]", "dss", pack_floats},
    {"cvt", "u16|s16 s32", "pack sat", "dss", pack_integers},
    {"cvt", "u8|s8 s32 b32", "pack sat", "dsss", pack_integers},
    {0},
};
