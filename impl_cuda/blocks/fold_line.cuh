// A thread's share of a line, folded in registers, for the reducers of reduce.cuh.
#pragma once

#include "reduce.cuh"

namespace impl {

// What one load fetches: 16 bytes of a line, 16 bytes across neighbouring lines, or an element.
enum class Access { along, across, single };

inline Access access_for(const Lines &lines, const ReduceShape &shape) {
    if (lines.is_contiguous()) return Access::along;
    const Layout &starts = lines.starts;
    i64 offsets = address_bits(lines.data) | lines.stride;
    for (int axis = 1; axis < starts.rank; axis++) offsets |= starts.strides[axis];
    const bool whole_vectors = starts.strides[0] == lines.size &&
                               (offsets | starts.shape[0].value * lines.size) % vector_bytes == 0;
    const bool long_enough = lines.length * lines.size >= vector_bytes;
    return shape.side_by_side && whole_vectors && long_enough ? Access::across : Access::single;
}

// Each of N neighbouring lanes has a value for each of them. Returns all that is this lane's.
template <int N, class Op, class T>
DEVICE T deal_among_lanes(T *values, const Op &op, u32 group) {
    if constexpr (N == 1) {
        return values[0];
    } else {
        constexpr int half = N / 2;
        const bool upper = (lane_index() & half) != 0;
        const auto swap = [=](auto part) { return __shfl_xor_sync(group, part, half); };
#pragma unroll
        for (int i = 0; i < half; i++) {
            const T low = values[i], high = values[i + half];
            values[i] = op(upper ? high : low, shuffle_with(upper ? low : high, swap));
        }
        return deal_among_lanes<half>(values, op, group);
    }
}

// The lanes whose lines share a vector take turns to load it, and each folds it for all of them.
template <class Element, class Op, class Lift>
DEVICE auto fold_across(const Lines &lines, i64 line, Worker worker, const Op &op, Lift lift) {
    constexpr int n = vector_items<Element>;
    const int turn = line & (n - 1);
    const char *start = lines.start(line - turn);
    typename Op::Value values[n];
#pragma unroll
    for (auto &value : values) value = op.identity();
    sweep<vector_loads<Element>>(
        lines.length, {worker.index * n + turn, worker.count * n},
        [&](i64 i) { return *reinterpret_cast<const uint4 *>(start + i * lines.stride); },
        [&](uint4 vector, i64 i) {
            const auto pack = bit_cast<Pack<Element, n>>(vector);
#pragma unroll
            for (int j = 0; j < n; j++) values[j] = op(values[j], lift(pack.item[j], i));
        });
    return deal_among_lanes<n>(values, op, ((1u << n) - 1) << (lane_index() & -n));
}

// Combines lift(element, index) over the worker's share. The operator must commute.
template <class Element, class Op, class Lift>
DEVICE auto fold_line(const Lines &lines, Access access, i64 line, Worker worker, const Op &op,
                      Lift lift) {
    if constexpr (vector_items < Element >> 1) {
        if (access == Access::across) return fold_across<Element>(lines, line, worker, op, lift);
    }
    const char *start = lines.start(line);
    typename Op::Value value = op.identity();
    const auto take = [&](Element element, i64 i) { value = op(value, lift(element, i)); };
    if (access == Access::along) {
        sweep_dense<vector_loads<Element>>(reinterpret_cast<const Element *>(start), lines.length,
                                           worker, take);
    } else {
        const auto fetch = [&](i64 i) {
            return *reinterpret_cast<const Element *>(start + i * lines.stride);
        };
        sweep(lines.length, worker, fetch, take);
    }
    return value;
}

} // namespace impl
