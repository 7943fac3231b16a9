// Integer helpers for host and device.
#pragma once

#include "../job.h"

#define HOST_DEVICE __host__ __device__ __forceinline__
#define DEVICE __device__ __forceinline__

namespace impl {

constexpr int warp_size = 32;

HOST_DEVICE i64 smaller(i64 a, i64 b) { return a < b ? a : b; }
HOST_DEVICE i64 larger(i64 a, i64 b) { return a > b ? a : b; }
HOST_DEVICE i64 clamp(i64 value, i64 low, i64 high) { return larger(low, smaller(value, high)); }
HOST_DEVICE i64 divide_up(i64 a, i64 b) { return (a + b - 1) / b; }

// The least power of two that reaches `value`, or `most`, itself a power of two.
inline int power_of_two_for(i64 value, int most) {
    int power = 1;
    while (power < value && power < most) power *= 2;
    return power;
}

// Divides numbers from 0 to 2^63 - 1 by a multiplication (Granlund and Montgomery, 1994), since a
// GPU has no instruction that divides.
struct Divisor {
    i64 value = 1;
    u64 multiplier = 0;
    int shift = 0;

    Divisor() = default;
    explicit Divisor(i64 divisor) : value(divisor) {
        if (divisor <= 1) return;
        while (u64{1} << shift < static_cast<u64>(divisor)) shift++;
        const __uint128_t excess = (u64{1} << shift) - divisor;
        multiplier = static_cast<u64>((excess << 64) / divisor) + 1;
    }

    DEVICE i64 quotient(i64 n) const { return (__umul64hi(n, multiplier) + n) >> shift; }
    DEVICE i64 remainder(i64 n) const { return n - quotient(n) * value; }
};

template <class To, class From>
HOST_DEVICE To bit_cast(const From &from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

template <class T>
struct Plus {
    using Value = T;
    DEVICE T identity() const { return T{}; }
    DEVICE T operator()(T a, T b) const { return a + b; }
};

} // namespace impl
