// Words that one block writes while others poll them.
//
// A word carries its own tag, so reading it needs no ordering against other memory, and relaxed
// accesses are enough. `ordered` makes them release and acquire, for a block that goes on to
// overwrite what the word's writer had read.
#pragma once

#include "arithmetic.cuh"

namespace impl {

enum class Status : u32 { pending, tile_total, running_total };

// The status lies in the top two bits of a word, and zeroed memory is pending.
template <class Word>
constexpr int payload_bits = 8 * sizeof(Word) - 2;

template <class Word>
DEVICE Word tagged(Status status, Word payload) {
    return static_cast<Word>(status) << payload_bits<Word> | payload;
}

template <class Word>
DEVICE Status status_of(Word word) {
    return static_cast<Status>(word >> payload_bits<Word>);
}

template <class Word>
DEVICE Word payload_of(Word word) {
    return word & ((Word{1} << payload_bits<Word>)-1);
}

#ifdef SEAM_EMULATOR

template <class Word>
DEVICE Word load_status(const Word *address, bool ordered = false) {
    SEAM_YIELD();
    if (ordered) return __atomic_load_n(address, __ATOMIC_ACQUIRE);
    return __atomic_load_n(address, __ATOMIC_RELAXED);
}

template <class Word>
DEVICE void store_status(Word *address, Word word, bool ordered = false) {
    SEAM_YIELD();
    if (ordered) {
        __atomic_store_n(address, word, __ATOMIC_RELEASE);
    } else {
        __atomic_store_n(address, word, __ATOMIC_RELAXED);
    }
    SEAM_YIELD();
}

#else

DEVICE u32 load_status(const u32 *address) {
    u32 word;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(word) : "l"(address) : "memory");
    return word;
}

DEVICE void store_status(u32 *address, u32 word) {
    asm volatile("st.relaxed.gpu.u32 [%0], %1;" ::"l"(address), "r"(word) : "memory");
}

DEVICE u64 load_status(const u64 *address, bool ordered) {
    u64 word;
    if (ordered) {
        asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
    } else {
        asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(address) : "memory");
    }
    return word;
}

DEVICE void store_status(u64 *address, u64 word, bool ordered) {
    if (ordered) {
        asm volatile("st.release.gpu.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
    } else {
        asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(address), "l"(word) : "memory");
    }
}

#endif

// Numbers the blocks in the order in which they start, which blockIdx does not promise. A block
// then waits only for blocks that are running or done. Contains a barrier.
DEVICE i64 claim_tile(u32 *counter, u32 &shared_tile) {
    if (threadIdx.x == 0) shared_tile = gridDim.x == 1 ? 0 : atomicAdd(counter, 1u);
    __syncthreads();
    return shared_tile;
}

} // namespace impl
