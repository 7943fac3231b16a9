/* A 16-bit float. Arithmetic goes through float, whose 24 bits make the second rounding harmless.
 */
#pragma once

#include <cuda_runtime.h>

namespace emulator {

/* Rounds to odd, so that a later rounding to fewer bits is the only one that counts. */
inline float sticky_float(double x) {
    const auto nearest = static_cast<float>(x);
    if (nearest == x || isnan(x)) return nearest;
    const unsigned toward_zero = __float_as_uint(nearest) - (fabs(nearest) > fabs(x));
    return __uint_as_float(toward_zero | 1);
}

template <class Format>
struct ShortFloat {
    uint16_t bits;

    ShortFloat() = default;
    ShortFloat(float x) : bits(Format::narrow(x)) {}
    template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
    ShortFloat(T x) : ShortFloat(sticky_float(static_cast<double>(x))) {}
    operator float() const { return Format::widen(bits); }

    static ShortFloat from_bits(uint16_t pattern) {
        ShortFloat result;
        result.bits = pattern;
        return result;
    }

    friend ShortFloat operator+(ShortFloat a, ShortFloat b) { return float(a) + float(b); }
    friend ShortFloat operator-(ShortFloat a, ShortFloat b) { return float(a) - float(b); }
    friend ShortFloat operator*(ShortFloat a, ShortFloat b) { return float(a) * float(b); }
    friend ShortFloat operator/(ShortFloat a, ShortFloat b) { return float(a) / float(b); }
    ShortFloat operator-() const { return from_bits(bits ^ 0x8000); }
    ShortFloat &operator+=(ShortFloat other) { return *this = *this + other; }
    ShortFloat &operator-=(ShortFloat other) { return *this = *this - other; }
    ShortFloat &operator*=(ShortFloat other) { return *this = *this * other; }
    ShortFloat &operator/=(ShortFloat other) { return *this = *this / other; }
};

template <class Format>
struct alignas(4) ShortFloatPair {
    ShortFloat<Format> x, y;
};

} // namespace emulator

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type. */
#define EMULATOR_SHORT_FLOAT_FUNCTIONS(T, name)                                                    \
    inline float __##name##2float(T x) { return x; }                                               \
    inline float2 __##name##22float2(T##2 pair) { return {pair.x, pair.y}; }                       \
    inline T __float2##name(float x) { return x; }                                                 \
    inline T __float2##name##_rn(float x) { return x; }                                            \
    inline T __double2##name(double x) { return x; }                                               \
    inline T##2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                         \
    inline unsigned short __##name##_as_ushort(T x) { return x.bits; }                             \
    inline short __##name##_as_short(T x) { return static_cast<short>(x.bits); }                   \
    inline T __ushort_as_##name(unsigned short bits) { return T::from_bits(bits); }                \
    inline T __short_as_##name(short bits) { return T::from_bits(bits); }                          \
    inline float __low2float(T##2 pair) { return pair.x; }                                         \
    inline float __high2float(T##2 pair) { return pair.y; }                                        \
    inline T __hadd(T a, T b) { return a + b; }                                                    \
    inline T __hsub(T a, T b) { return a - b; }                                                    \
    inline T __hmul(T a, T b) { return a * b; }                                                    \
    inline T __hdiv(T a, T b) { return a / b; }                                                    \
    inline T __hmin(T a, T b) { return fminf(a, b); }                                              \
    inline T __hmax(T a, T b) { return fmaxf(a, b); }                                              \
    inline bool __hisnan(T x) { return isnan(float(x)); }
/* NOLINTEND(bugprone-macro-parentheses) */
