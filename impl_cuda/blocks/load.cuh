// Moving data 16 bytes at a time: streaming through global memory, and staging tiles in shared
// memory. Nothing here touches a byte outside the elements that it is given.
#pragma once

#include "../tuning.h"

#include <type_traits>

namespace impl {

constexpr int vector_bytes = 16;
template <class T>
constexpr int vector_items = vector_bytes / sizeof(T);

// Vectors that a thread has in flight if it computes on each element. Narrow elements give it more
// to do for each load, and fewer loads keep the code small.
template <class T>
constexpr int vector_loads = sizeof(T) < tuning::sweep_loads ? sizeof(T) : tuning::sweep_loads;

HOST_DEVICE bool is_vector_aligned(const void *address) {
    return reinterpret_cast<uintptr_t>(address) % vector_bytes == 0;
}

// To be joined with strides by a bitwise or, which is as aligned as the least aligned of them.
inline i64 address_bits(const void *address) {
    return static_cast<i64>(reinterpret_cast<uintptr_t>(address));
}

// N neighbouring elements in registers, moved by the widest accesses that their size allows.
template <class T, int N>
struct Pack {
    static constexpr int bytes = N * sizeof(T);
    using Word = std::conditional_t<bytes % 16 == 0, uint4,
                                    std::conditional_t<sizeof(T) < 4 && bytes % 4 == 0, u32, T>>;
    static constexpr int word_count = bytes / sizeof(Word);
    struct Words {
        Word word[word_count];
    };

    T item[N];

    static DEVICE Words load_words(const T *address) {
        Words words;
#pragma unroll
        for (int i = 0; i < word_count; i++) {
            words.word[i] = reinterpret_cast<const Word *>(address)[i];
        }
        return words;
    }

    static DEVICE Pack load(const T *address) { return bit_cast<Pack>(load_words(address)); }

    DEVICE void store(T *address) const {
        const Words words = bit_cast<Words>(*this);
#pragma unroll
        for (int i = 0; i < word_count; i++) reinterpret_cast<Word *>(address)[i] = words.word[i];
    }
};

// One thread among `count` that share a stretch of elements, taking them in turn.
struct Worker {
    i64 index;
    i64 count;
};

// This thread, when its block is number `part` of `parts` that work together.
DEVICE Worker worker_in(i64 part, i64 parts) {
    return {part * blockDim.x + threadIdx.x, parts * blockDim.x};
}

// Calls visit(fetch(i), i) for the worker's share of i in [0, count). Several fetches are issued
// before the first is used, which hides their latency.
template <int Loads = tuning::sweep_loads, class Fetch, class Visit>
DEVICE void sweep(i64 count, Worker worker, Fetch fetch, Visit visit) {
    i64 i = worker.index;
    if constexpr (Loads > 1) {
#pragma unroll 1
        for (; i + (Loads - 1) * worker.count < count; i += Loads * worker.count) {
            decltype(fetch(i)) fetched[Loads];
#pragma unroll
            for (int j = 0; j < Loads; j++) fetched[j] = fetch(i + j * worker.count);
#pragma unroll
            for (int j = 0; j < Loads; j++) visit(fetched[j], i + j * worker.count);
        }
    }
#pragma unroll 1
    for (; i < count; i += worker.count) visit(fetch(i), i);
}

// The same for a block and the multiples of `Step` below a small count, where the last fetches
// matter as much as the first.
template <int Step, int Loads, class Fetch, class Visit>
DEVICE void sweep_tile(int count, Fetch fetch, Visit visit) {
    const int stride = blockDim.x * Step;
#pragma unroll 1
    for (int i = threadIdx.x * Step; i < count; i += Loads * stride) {
        decltype(fetch(i)) fetched[Loads] = {};
#pragma unroll
        for (int j = 0; j < Loads; j++) {
            if (i + j * stride < count) fetched[j] = fetch(i + j * stride);
        }
#pragma unroll
        for (int j = 0; j < Loads; j++) {
            if (i + j * stride < count) visit(fetched[j], i + j * stride);
        }
    }
}

// Calls visit(data[i], i) likewise, in no particular order, with vector loads for all but the
// elements before the first 16-byte boundary and after the last.
template <int Loads = tuning::sweep_loads, class T, class Visit>
DEVICE void sweep_dense(const T *data, i64 count, Worker worker, Visit visit) {
    constexpr int n = vector_items<T>;
    const i64 head = smaller(count, -reinterpret_cast<uintptr_t>(data) % vector_bytes / sizeof(T));
    const i64 vectors = (count - head) / n;
    const uint4 *body = reinterpret_cast<const uint4 *>(data + head);
    sweep<Loads>(
        vectors, worker, [&](i64 v) { return body[v]; },
        [&](uint4 vector, i64 v) {
            const auto pack = bit_cast<Pack<T, n>>(vector);
#pragma unroll
            for (int j = 0; j < n; j++) visit(pack.item[j], head + v * n + j);
        });
#pragma unroll 1
    for (i64 edge = worker.index; edge < count - vectors * n; edge += worker.count) {
        const i64 i = edge < head ? edge : edge + vectors * n;
        visit(data[i], i);
    }
}

// Starts a 16-byte copy from global to shared memory. From Ampere on it passes through no register
// and the thread does not wait, so a whole tile is in flight at once.
DEVICE void stage_vector(void *shared, const void *global) {
#if !defined(SEAM_EMULATOR) && __CUDA_ARCH__ >= 800
    const u32 target = static_cast<u32>(__cvta_generic_to_shared(shared));
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(target),
                 "l"(__cvta_generic_to_global(global))
                 : "memory");
#else
    *static_cast<uint4 *>(shared) = *static_cast<const uint4 *>(global);
#endif
}

// Waits until this thread can read what it has itself staged.
DEVICE void await_staging() {
#if !defined(SEAM_EMULATOR) && __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// A barrier, after which the block sees all that it staged.
DEVICE void finish_staging() {
    await_staging();
    __syncthreads();
}

// The block starts to copy `count` elements, `stride` bytes apart, into a 16-aligned tile of
// `capacity` elements, and fills the rest of it with zeros.
template <class T>
DEVICE void stage_tile(T *tile, int capacity, const char *source, i64 stride, int count) {
    constexpr int n = vector_items<T>;
    const int whole = stride == sizeof(T) && is_vector_aligned(source) ? count / n * n : 0;
    const int thread = threadIdx.x, threads = blockDim.x;
#pragma unroll 1
    for (int i = thread * n; i < whole; i += threads * n) {
        stage_vector(tile + i, source + i * sizeof(T));
    }
#pragma unroll 4
    for (int i = whole + thread; i < capacity; i += threads) {
        tile[i] = i < count ? *reinterpret_cast<const T *>(source + i * stride) : T{};
    }
}

// The block copies the first `count` elements of a 16-aligned tile to global memory.
template <class T>
DEVICE void store_tile(T *target, const T *tile, int count) {
    constexpr int n = vector_items<T>;
    const int whole = is_vector_aligned(target) ? count / n * n : 0;
    const int thread = threadIdx.x, threads = blockDim.x;
#pragma unroll 1
    for (int i = thread * n; i < whole; i += threads * n) {
        Pack<T, n>::load(tile + i).store(target + i);
    }
#pragma unroll 1
    for (int i = whole + thread; i < count; i += threads) target[i] = tile[i];
}

} // namespace impl
