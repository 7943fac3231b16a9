/* The intrinsics that involve one thread only: bits, arithmetic, conversions, loads and stores. */
#pragma once

#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <type_traits>

namespace emulator {

template <class To, class From>
To reinterpret(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/* A GPU clamps where the host's conversion is undefined. */
template <class Integer, class Real>
Integer saturate(Real whole) {
    using Unsigned = std::make_unsigned_t<Integer>;
    constexpr Integer highest = Unsigned(-1) >> int(std::is_signed_v<Integer>), lowest = ~highest;
    constexpr bool nan_is_zero = sizeof(Real) == 4 && sizeof(Integer) == 4;
    if (isnan(whole)) return nan_is_zero ? 0 : Integer(Unsigned(1) << (8 * sizeof(Integer) - 1));
    if (whole <= Real(lowest)) return lowest;
    return whole >= Real(highest) ? highest : Integer(whole);
}

template <class A, class B>
using Common =
    std::enable_if_t<std::is_arithmetic_v<A> && std::is_arithmetic_v<B>, decltype(A() + B())>;

} // namespace emulator

/* Not the builtin: without -mpopcnt that is a call into libgcc. */
inline int __popc(unsigned x) {
    x -= x >> 1 & 0x55555555;
    x = (x & 0x33333333) + (x >> 2 & 0x33333333);
    return int(((x + (x >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
}
inline int __popcll(unsigned long long x) { return __popc(x) + __popc(x >> 32); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }

inline unsigned __brev(unsigned x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    return __builtin_bswap32((x & 0x0F0F0F0F) << 4 | (x >> 4 & 0x0F0F0F0F));
}
inline unsigned long long __brevll(unsigned long long x) {
    return static_cast<unsigned long long>(__brev(x)) << 32 | __brev(x >> 32);
}

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    const uint64_t bytes = uint64_t(high) << 32 | low;
    unsigned result = 0;
    for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
    return result;
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return (uint64_t(high) << 32 | low) >> (shift & 31);
}

inline int __mulhi(int a, int b) { return int(int64_t(a) * b >> 32); }
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t(a) * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return __int128_t(a) * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return __uint128_t(a) * b >> 64;
}

/* More specialised than std::min and std::max where both are in scope, as CUDA's overloads are. */
#define EMULATOR_MIN_MAX(T, smaller, larger)                                                       \
    inline T min(T a, T b) { return smaller; }                                                     \
    inline T max(T a, T b) { return larger; }
EMULATOR_MIN_MAX(int, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(unsigned, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(long, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(unsigned long, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(long long, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(unsigned long long, b < a ? b : a, a < b ? b : a)
EMULATOR_MIN_MAX(float, fminf(a, b), fmaxf(a, b))
EMULATOR_MIN_MAX(double, fmin(a, b), fmax(a, b))
#undef EMULATOR_MIN_MAX

template <class A, class B, class T = emulator::Common<A, B>>
T min(A a, B b) {
    return min(T(a), T(b));
}
template <class A, class B, class T = emulator::Common<A, B>>
T max(A a, B b) {
    return max(T(a), T(b));
}

inline int __float_as_int(float x) { return emulator::reinterpret<int>(x); }
inline unsigned __float_as_uint(float x) { return emulator::reinterpret<unsigned>(x); }
inline float __int_as_float(int x) { return emulator::reinterpret<float>(x); }
inline float __uint_as_float(unsigned x) { return emulator::reinterpret<float>(x); }
inline long long __double_as_longlong(double x) { return emulator::reinterpret<long long>(x); }
inline double __longlong_as_double(long long x) { return emulator::reinterpret<double>(x); }
inline int __double2hiint(double x) { return int(__double_as_longlong(x) >> 32); }
inline int __double2loint(double x) { return int(__double_as_longlong(x)); }
inline double __hiloint2double(int high, int low) {
    return emulator::reinterpret<double>(uint64_t(high) << 32 | unsigned(low));
}

#define EMULATOR_CONVERSIONS(Real, name, Integer)                                                  \
    inline Integer __##Real##2##name##_rn(Real x) { return emulator::saturate<Integer>(rint(x)); } \
    inline Integer __##Real##2##name##_rz(Real x) { return emulator::saturate<Integer>(x); }       \
    inline Integer __##Real##2##name##_rd(Real x) {                                                \
        return emulator::saturate<Integer>(floor(x));                                              \
    }                                                                                              \
    inline Integer __##Real##2##name##_ru(Real x) { return emulator::saturate<Integer>(ceil(x)); } \
    inline Real __##name##2##Real##_rn(Integer x) { return static_cast<Real>(x); }
EMULATOR_CONVERSIONS(float, int, int)
EMULATOR_CONVERSIONS(float, uint, unsigned)
EMULATOR_CONVERSIONS(float, ll, long long)
EMULATOR_CONVERSIONS(float, ull, unsigned long long)
EMULATOR_CONVERSIONS(double, int, int)
EMULATOR_CONVERSIONS(double, uint, unsigned)
EMULATOR_CONVERSIONS(double, ll, long long)
EMULATOR_CONVERSIONS(double, ull, unsigned long long)
#undef EMULATOR_CONVERSIONS
inline float __double2float_rn(double x) { return static_cast<float>(x); }

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fdiv_rn(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float x) { return 1 / x; }
inline float __fsqrt_rn(float x) { return sqrtf(x); }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline float __saturatef(float x) { return fminf(fmaxf(x, 0), 1); }
inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dsub_rn(double a, double b) { return a - b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __ddiv_rn(double a, double b) { return a / b; }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }

/* The C library declares these names and does not export them. */
#define __expf(x) expf(x)
#define __logf(x) logf(x)
#define __log2f(x) log2f(x)
#define __sinf(x) sinf(x)
#define __cosf(x) cosf(x)
#define __powf(x, y) powf(x, y)

/* Cache hints mean nothing here. */
#define EMULATOR_LOAD(name)                                                                        \
    template <class T>                                                                             \
    T name(const T *address) {                                                                     \
        return *address;                                                                           \
    }
#define EMULATOR_STORE(name)                                                                       \
    template <class T>                                                                             \
    void name(T *address, std::common_type_t<T> value) {                                           \
        *address = value;                                                                          \
    }
EMULATOR_LOAD(__ldg)
EMULATOR_LOAD(__ldca)
EMULATOR_LOAD(__ldcg)
EMULATOR_LOAD(__ldcs)
EMULATOR_LOAD(__ldlu)
EMULATOR_LOAD(__ldcv)
EMULATOR_STORE(__stwb)
EMULATOR_STORE(__stcg)
EMULATOR_STORE(__stcs)
EMULATOR_STORE(__stwt)
#undef EMULATOR_LOAD
#undef EMULATOR_STORE
