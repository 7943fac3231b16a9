// A scan across the threads of a block: shuffles within warps, and one barrier between them.
#pragma once

#include "../tuning.h"
#include "warp.cuh"

namespace impl {

template <class T, int MaxColumns = 1>
struct ScanStorage {
    T warp_totals[tuning::warps][MaxColumns];
};

template <class T>
struct Scanned {
    T before; // the values of the earlier threads in this thread's column
    T total;  // those of the whole column
};

// Contains a barrier. The storage may be used again only after another one.
template <class Op, class T, int MaxColumns>
DEVICE Scanned<T> block_scan(T value, const Op &op, ScanStorage<T, MaxColumns> &storage,
                             int columns = 1) {
    const int column = lane_index() & (columns - 1);
    const T inclusive = warp_inclusive_scan(value, op, columns);
    if (lane_index() >= warp_size - columns) storage.warp_totals[warp_index()][column] = inclusive;
    Scanned<T> result = {shuffle_up(inclusive, columns), op.identity()};
    if (lane_index() < columns) result.before = op.identity();
    __syncthreads();

    T earlier_warps = op.identity();
    const int warps = blockDim.x / warp_size;
#pragma unroll 1
    for (int warp = 0; warp < warps; warp++) {
        if (warp == warp_index()) earlier_warps = result.total;
        result.total = op(result.total, storage.warp_totals[warp][column]);
    }
    result.before = op(earlier_warps, result.before);
    return result;
}

} // namespace impl
