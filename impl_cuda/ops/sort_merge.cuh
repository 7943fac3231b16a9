// Sorts rows that fit shared memory, as many to a block as fit.
//
// It is a merge sort with no serial merge: in each round, every element finds its place by a binary
// search in the neighbouring run. Only the order's numbers and their origins move until the end.
#pragma once

#include "../tuning.h"
#include "sort.cuh"

namespace impl {

struct MergeTile {
    u64 numbers[2][tuning::merge_tile];
    u16 origins[2][tuning::merge_tile];
};

// Where the element at `index` of a row goes when runs of `width` are merged in pairs.
DEVICE int merged_index(const u64 *row, int length, int index, int width) {
    const int run = index & -width, other = run ^ width;
    const bool ties_go_first = other < run; // which keeps the sort stable
    const u64 number = row[index];
    int ahead = 0;
    for (int step = width; step > 0; step /= 2) {
        const int probe = other + ahead + step - 1;
        if (ahead + step > width || probe >= length) continue;
        const bool precedes = (row[probe] < number) | (ties_go_first & (row[probe] == number));
        ahead += precedes ? step : 0;
    }
    return (index & ~width) + ahead;
}

// Gathers before any thread stores, which makes it safe in place. With nothing to gather from, it
// stores the origins.
DEVICE void permute_rows(const Lines &from, const Lines &to, i64 first_row, u32 rows, u32 length,
                         const u16 *origins, u64 *buffer) {
    const u32 kept = to.length, count = rows * kept;
#pragma unroll 1
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
        const u32 row = i / kept, origin = origins[row * length + i % kept];
        const char *source = from.start(first_row + row) + origin * from.stride;
        buffer[i] = from.size == 0 ? origin : read_bits<u64>(source, from.size);
    }
    __syncthreads();
#pragma unroll 1
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
        write_bits(to.start(first_row + i / kept) + i % kept * to.stride, to.size, buffer[i]);
    }
}

static __global__ void __launch_bounds__(tuning::threads)
    merge_sort_kernel(const __grid_constant__ SortRows input,
                      const __grid_constant__ SortRows output, const KeyOrder<u64> order,
                      int rows_per_block) {
    SEAM_SHARED(MergeTile, tile);
    const u32 length = input.keys.length;
    const i64 first_row = i64{blockIdx.x} * rows_per_block;
    const u32 rows = smaller(rows_per_block, input.keys.count() - first_row), count = rows * length;
#pragma unroll 1
    for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
        const char *key = input.keys.start(first_row + i / length) + i % length * input.keys.stride;
        tile.numbers[0][i] = order(read_bits<u64>(key, input.keys.size));
        tile.origins[0][i] = i % length;
    }
    __syncthreads();

    int side = 0;
    for (u32 width = 1; width < length; width *= 2, side ^= 1) {
#pragma unroll 1
        for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
            const int index = i % length, row = i - index;
            const int place = row + merged_index(tile.numbers[side] + row, length, index, width);
            tile.numbers[side ^ 1][place] = tile.numbers[side][i];
            tile.origins[side ^ 1][place] = tile.origins[side][i];
        }
        __syncthreads();
    }
    const u16 *origins = tile.origins[side];
    permute_rows(input.keys, output.keys, first_row, rows, length, origins, tile.numbers[0]);
    if (output.values.size == 0) return;
    permute_rows(input.values, output.values, first_row, rows, length, origins, tile.numbers[1]);
}

} // namespace impl
