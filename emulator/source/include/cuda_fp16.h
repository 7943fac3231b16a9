/* IEEE half precision. */
#pragma once

#include <emulator/short_float.h>
#include <fp16.h>

namespace emulator {
struct Binary16 {
    static float widen(uint16_t bits) { return fp16_ieee_to_fp32_value(bits); }
    static uint16_t narrow(float x) { return isnan(x) ? 0x7FFF : fp16_ieee_from_fp32_value(x); }
};
} // namespace emulator

using __half = emulator::ShortFloat<emulator::Binary16>;
using __half2 = emulator::ShortFloatPair<emulator::Binary16>;
using half = __half;
using half2 = __half2;

EMULATOR_SHORT_FLOAT_FUNCTIONS(__half, half)
