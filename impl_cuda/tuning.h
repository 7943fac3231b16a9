// Block sizes and items per thread. They change speed, never results. They follow from the limits
// of an H100 multiprocessor (65,536 registers, 228 KB of shared memory), not from measurements.
#pragma once

#include "blocks/arithmetic.cuh"
#include "job.h"

// Turing holds 1024 threads on a multiprocessor, and ptxas objects to a request for more.
#if __CUDA_ARCH__ == 750
#define LAUNCH_BOUNDS(threads, resident)                                                           \
    __launch_bounds__(threads, (threads) * (resident) <= 1024 ? (resident) : 1024 / (threads))
#else
#define LAUNCH_BOUNDS(threads, resident) __launch_bounds__(threads, resident)
#endif

namespace impl::tuning {

// The largest block. Kernels read their size from blockDim, so small inputs get small blocks.
constexpr int threads = 256;
constexpr int warps = threads / warp_size;

// Loads that a thread has in flight when it streams through memory.
constexpr int sweep_loads = 4;
// A reduction gives each thread this many elements before it asks for more threads, and stops
// adding blocks at this many per multiprocessor.
constexpr int reduce_items = 16;
constexpr int reduce_blocks = 32;
constexpr int reduce_resident = 4;
template <class T>
constexpr int arg_reduce_resident = sizeof(T) > 1 ? 4 : 2; // a thread may hold 16 candidates

// A thread's items fill an odd number of 16-byte vectors, so that a warp reads them from shared
// memory with no bank conflict. `resident` is the blocks that must fit a multiprocessor.
constexpr int scan_items = 28;
constexpr int scan_resident = 6;
constexpr int by_key_items = 20;
constexpr int by_key_resident = 4;
template <class T>
constexpr int select_items = sizeof(T) <= 4 ? 20 : 10;
constexpr int select_resident = 6;

// The kernels for any layout read single elements, so there the count itself is odd.
constexpr int segment_loads = 3;
template <class T>
constexpr int segment_items = (sizeof(T) <= 4 ? 5 : 3) * segment_loads;
template <class T>
constexpr int segment_resident = sizeof(T) <= 8 ? 4 : 3;
constexpr int segment_columns = 16;

constexpr int gradient_rows = 4;   // per thread
constexpr int gradient_width = 32; // threads across a tile, unless the image is narrow or flat

constexpr int histogram_threads = 512;
constexpr int histogram_resident = 3;
constexpr int histogram_any_resident = 2; // exact binning needs more registers
constexpr int histogram_items = 64;
constexpr int histogram_min_samples = 128;  // smaller batches do not repay a block of their own
constexpr int shared_counters = 8192;       // replicated counters fill at most this many words
constexpr int shared_counter_limit = 12288; // 48 KB: more bins than this stay in global memory

template <class Key>
constexpr int sort_items = sizeof(Key) <= 4 ? 24 : 12;
constexpr int sort_resident = 3;
constexpr int sort_window = 4;   // earlier tiles that a digit's look-back reads at once
constexpr int sort_rows = 256;   // long rows that are sorted side by side
constexpr int merge_tile = 2048; // rows up to this long are sorted inside one block
constexpr int merge_items = 8;

// top_k keeps a short line in the registers of a warp if it is to pick few of its elements.
constexpr int top_k_items = 8;
constexpr int top_k_short_line = warp_size * top_k_items;
constexpr int top_k_picks = 32;
constexpr int top_k_resident = 2; // blocks of histogram_threads

// The elements of a tile, which fill 8 or 16 KB. A small one still has a vector of bytes each way.
inline int transpose_tile(const Job &job, int size) {
    return job.small_tiles ? 256 : 16384 / (size < 2 ? 2 : size);
}
constexpr int transpose_items = 4;
constexpr int transpose_min_matrix = 256;

// Softmax and the norms give each thread this many 16-byte chunks before they ask for more threads.
constexpr int rescale_chunks = 4;
constexpr int rescale_split = 8;     // and this many of a line that is split
constexpr int rescale_threads = 512; // for a line that leaves room for few blocks
template <class T>
constexpr int rescale_resident = sizeof(T) <= 4 ? 2 : 1;
constexpr int rescale_reserve = 13 << 10;    // bytes of shared memory that hold no elements
constexpr int plain_shared_bytes = 47 << 10; // a kernel must ask for more

// Look-back state may take this share of the input, beyond a fixed amount.
inline i64 state_budget(i64 input_bytes) { return (i64{1} << 20) + input_bytes / 25; }

// With `small_tiles`, blocks stay one warp wide until there are this many of them.
constexpr int small_tile_count = 128;
constexpr int small_merge_tile = 64;
constexpr int small_sort_portion = 40;       // tiles per launch
constexpr int small_rescale_room = 512;      // chunks in a block...
constexpr int small_rescale_input = 1 << 18; // ...for inputs of up to this many

// The block size for `count` elements at `items` per thread: whole warps, and none of them idle.
inline int block_threads(const Job &job, i64 count, int items, int most = threads) {
    const i64 per_warp = i64{items} * warp_size * (job.small_tiles ? small_tile_count : 1);
    return warp_size * static_cast<int>(clamp(divide_up(count, per_warp), 1, most / warp_size));
}

// Blocks per multiprocessor, as a limit on a grid whose blocks loop over the input.
inline int grid_limit(const Job &job, int per_multiprocessor) {
    return job.small_tiles ? small_tile_count : job.multiprocessors * per_multiprocessor;
}

struct Grid {
    int blocks, threads;
};

// For a kernel whose threads sweep over `count` elements, which is not 0.
inline Grid sweep_grid(const Job &job, i64 count) {
    const int block = block_threads(job, count, reduce_items);
    const i64 blocks = divide_up(count, block * reduce_items);
    return {static_cast<int>(smaller(blocks, grid_limit(job, reduce_blocks))), block};
}

} // namespace impl::tuning
