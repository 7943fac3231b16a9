/* Two small kernels, each right unless it is asked for a bug. */
#pragma once

#include <seam/kit/cuda.h>

enum class Bug {
    none,
    no_barrier_after_writing,
    no_barrier_before_reuse,
    no_warp_sync,
    plain_add_for_atomic,
    tile_from_block_index,
    flag_before_value,
    no_fence,
    one_window_only,
    unpublished_counts_as_zero,
};

constexpr int sum_threads = 64;

/* Adds 1 + 2 + ... + 64, and then twice that, to *total. */
__global__ inline void sum_twice(Bug bug, int *total) {
    SEAM_SHARED(int[sum_threads], values);
    const int t = int(threadIdx.x);
    for (int round = 1; round <= 2; round++) {
        values[t] = round * (t + 1);
        if (bug != Bug::no_barrier_after_writing) __syncthreads();
        for (int half = 32; half && t < 32; half /= 2) {
            if (t < half) values[t] = int(unsigned(values[t]) + values[t + half]);
            if (bug != Bug::no_warp_sync) __syncwarp();
        }
        if (t == 0 && bug != Bug::plain_add_for_atomic) atomicAdd(total, values[0]);
        if (t == 0 && bug == Bug::plain_add_for_atomic) {
            const int before = atomicAdd(total, 0);
            atomicExch(total, before + values[0]);
        }
        if (bug != Bug::no_barrier_before_reuse) __syncthreads();
    }
}

constexpr int sum_per_block = 3 * sum_threads * (sum_threads + 1) / 2;
constexpr int scan_tiles = 300;

enum Flag { unpublished, has_aggregate, has_prefix };

struct Scan {
    int next_tile;
    int flags[scan_tiles], aggregates[scan_tiles], prefixes[scan_tiles];
    int windows[scan_tiles]; /* how many each tile looked at */
};

__device__ inline void publish(Bug bug, volatile int *flag, Flag news, int *slot, int value) {
    if (bug == Bug::flag_before_value) {
        *flag = news;
        SEAM_YIELD();
    }
    *slot = value;
    if (bug != Bug::no_fence) __threadfence();
    *flag = news;
}

/* A decoupled look-back by one warp a tile, where tile i holds i + 1. */
__global__ inline void look_back(Bug bug, Scan *scan) {
    const int lane = int(threadIdx.x);
    int tile = int(blockIdx.x);
    if (bug != Bug::tile_from_block_index && lane == 0) tile = atomicAdd(&scan->next_tile, 1);
    tile = __shfl_sync(~0U, tile, 0);
    volatile int *flags = scan->flags;
    if (lane == 0) publish(bug, flags + tile, has_aggregate, scan->aggregates + tile, tile + 1);

    int before = 0;
    for (int other = tile - 1 - lane;; other -= 32) {
        int flag = has_prefix, value = 0;
        if (other >= 0) {
            const bool waits = bug != Bug::unpublished_counts_as_zero;
            while ((flag = flags[other]) == unpublished && waits) SEAM_SPIN();
            if (flag) value = flag == has_prefix ? scan->prefixes[other] : scan->aggregates[other];
        }
        const unsigned with_prefix = __ballot_sync(~0U, flag == has_prefix);
        const bool counts = !with_prefix || lane < __ffs(int(with_prefix));
        before += __reduce_add_sync(~0U, counts ? value : 0);
        if (lane == 0) scan->windows[tile]++;
        if (with_prefix || bug == Bug::one_window_only) break;
    }
    if (lane == 0) publish(bug, flags + tile, has_prefix, scan->prefixes + tile, before + tile + 1);
}

inline bool sum_is_right(Bug bug) {
    constexpr int blocks = 10;
    int total = 0;
    SEAM_LAUNCH(sum_twice, blocks, sum_threads, 0, nullptr, bug, &total);
    return total == blocks * sum_per_block;
}

inline bool scan_is_right(Bug bug, Scan &scan) {
    scan = {};
    SEAM_LAUNCH(look_back, scan_tiles, 32, 0, nullptr, bug, &scan);
    bool right = true;
    for (int i = 0; i < scan_tiles; i++) right &= scan.prefixes[i] == (i + 1) * (i + 2) / 2;
    return right;
}
