/* bfloat16: the upper half of a float. */
#pragma once

#include <emulator/short_float.h>

namespace emulator {
struct Brain16 {
    static float widen(uint16_t bits) { return __uint_as_float(unsigned(bits) << 16); }
    static uint16_t narrow(float x) {
        const unsigned bits = __float_as_uint(x);
        return isnan(x) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    }
};
} // namespace emulator

using __nv_bfloat16 = emulator::ShortFloat<emulator::Brain16>;
using __nv_bfloat162 = emulator::ShortFloatPair<emulator::Brain16>;
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

EMULATOR_SHORT_FLOAT_FUNCTIONS(__nv_bfloat16, bfloat16)
