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
