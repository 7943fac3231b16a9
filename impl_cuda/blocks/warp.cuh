// Shuffles, scans and reductions within a warp. All 32 lanes must take part.
//
// An operator `op` has a type Value, identity() and op(earlier, later), and is associative. With
// `columns` above 1 (a power of two), lane i works on column i % columns, apart from the others.
#pragma once

#include "arithmetic.cuh"

#include <type_traits>

namespace impl {

constexpr u32 all_lanes = 0xffffffff;

DEVICE int lane_index() { return threadIdx.x % warp_size; }
DEVICE int warp_index() { return threadIdx.x / warp_size; }

// Passes a value through `shuffle`. A struct takes part by having a method `shuffled`.
template <class T, class Shuffle>
DEVICE T shuffle_with(T value, Shuffle shuffle) {
    if constexpr (std::is_arithmetic_v<T>) {
        return shuffle(value);
    } else {
        return value.shuffled(shuffle);
    }
}

template <class T>
DEVICE T shuffle_up(T value, int lanes) {
    return shuffle_with(value, [=](auto part) { return __shfl_up_sync(all_lanes, part, lanes); });
}

template <class T>
DEVICE T shuffle_down(T value, int lanes) {
    return shuffle_with(value, [=](auto part) { return __shfl_down_sync(all_lanes, part, lanes); });
}

template <class Op, class T = typename Op::Value>
DEVICE T warp_inclusive_scan(T value, const Op &op, int columns = 1) {
    for (int distance = columns; distance < warp_size; distance *= 2) {
        const T earlier = shuffle_up(value, distance);
        if (lane_index() >= distance) value = op(earlier, value);
    }
    return value;
}

// Reduces each group of `span` lanes into its first `columns` lanes. Higher lanes count as earlier.
template <class Op, class T = typename Op::Value>
DEVICE T warp_reduce(T value, const Op &op, int columns = 1, int span = warp_size) {
    for (int distance = columns; distance < span; distance *= 2) {
        value = op(shuffle_down(value, distance), value);
    }
    return value;
}

// Gives every lane the combination of its group of `span` lanes. The operator must commute.
template <class Op, class T = typename Op::Value>
DEVICE T warp_all_reduce(T value, const Op &op, int span) {
    for (int distance = 1; distance < span; distance *= 2) {
        const auto swap = [=](auto part) { return __shfl_xor_sync(all_lanes, part, distance); };
        value = op(value, shuffle_with(value, swap));
    }
    return value;
}

} // namespace impl
