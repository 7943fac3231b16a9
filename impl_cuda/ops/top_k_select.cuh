// The kernels of a radix select, which finds the k lowest-scoring keys of contiguous lines.
#pragma once

#include "../blocks/counters.cuh"
#include "../blocks/look_back.cuh"
#include "../blocks/reduce.cuh"
#include "../blocks/scan.cuh"
#include "../blocks/score.cuh"

namespace impl {

// Every key that scores below `low` wins, and so do the first `wanted` from `low` to `high`.
struct Cut {
    u64 low, high;
    i64 wanted;
    bool takes_all; // of those, so that no further digit matters
};

struct CutSearch {
    Lines keys;
    i64 k;
    u32 parts; // blocks that share a line
    Cut *cuts;
    u64 *totals;   // of each line's digits, and...
    u32 *arrivals; // ...its blocks that have finished, if lines are shared
};

// One warp narrows the cut to the digit in which the last winner lies.
DEVICE void narrow_cut(const Cut &cut, const u64 *totals, int shift, Cut &narrowed_cut) {
    constexpr int per_lane = radix / warp_size;
    const u64 *mine = totals + lane_index() * per_lane;
    u64 total = 0;
#pragma unroll
    for (int i = 0; i < per_lane; i++) total += mine[i];
    i64 wanted = cut.wanted - static_cast<i64>(warp_inclusive_scan(total, Plus<u64>{}) - total);
    if (wanted <= 0 || wanted > static_cast<i64>(total)) return;
    int i = 0;
    while (wanted > static_cast<i64>(mine[i])) wanted -= mine[i++];
    const u64 low = cut.low + (static_cast<u64>(lane_index() * per_lane + i) << shift);
    narrowed_cut = {low, low + ((u64{1} << shift) - 1), wanted,
                    wanted == static_cast<i64>(mine[i])};
}

struct CutStorage {
    u64 totals[radix];
    Cut cut;
    bool last;
};

// Narrows each line's cut by the digit at `shift`. A block that has a line to itself goes on to the
// lower digits, for which it finds the keys in the cache.
template <class Key, class Word = WordFor<Key>>
__global__ void LAUNCH_BOUNDS(tuning::histogram_threads, tuning::top_k_resident)
    find_cut_kernel(const __grid_constant__ CutSearch search, const KeyOrder<Word> order,
                    const CounterShape shape, int shift) {
    SEAM_DYNAMIC_SHARED(u32, storage);
    SEAM_SHARED(CutStorage, shared);
    const u32 line = blockIdx.x / search.parts;
    const Key *keys = reinterpret_cast<const Key *>(search.keys.start(line));
    const bool split = search.parts > 1, is_first = shift + digit_bits == 8 * sizeof(Key);
    u64 *totals = split ? search.totals + i64{line} * radix : shared.totals;
    Cut cut = is_first ? Cut{0, ~u64{0}, search.k, false} : search.cuts[line];
#pragma unroll 1
    for (; shift >= 0 && !cut.takes_all; shift -= digit_bits) {
#pragma unroll 1
        for (int digit = threadIdx.x; digit < radix; digit += blockDim.x) shared.totals[digit] = 0;
        const Counters counters(storage, shape);
        const Word low = static_cast<Word>(cut.low), width = static_cast<Word>(cut.high - cut.low);
        sweep_dense<vector_loads<Key>>(keys, search.keys.length,
                                       worker_in(blockIdx.x % search.parts, search.parts),
                                       [&](Key key, i64) {
                                           const Word above = order(key) - low;
                                           if (above <= width) counters.add(above >> shift);
                                       });
        counters.collect([&](int digit, u32 total) { atomicAdd(totals + digit, u64{total}); });
        if (split && !arrives_last(search.arrivals + line, search.parts, shared.last)) return;
        __syncthreads();
        if (warp_index() == 0) narrow_cut(cut, totals, shift, shared.cut);
        __syncthreads();
        cut = shared.cut;
        if (threadIdx.x == 0) search.cuts[line] = cut;
        if (split) return;
    }
}

// Keys below a cut, and in it.
struct CutCounts {
    i64 below, within;

    DEVICE CutCounts operator+(CutCounts b) const { return {below + b.below, within + b.within}; }
    template <class Shuffle>
    DEVICE CutCounts shuffled(Shuffle shuffle) const {
        return {shuffle(below), shuffle(within)};
    }
};

template <>
struct Wire<CutCounts> {
    static constexpr int words = 2;
    static DEVICE void encode(CutCounts counts, u64 *payloads) {
        payloads[0] = counts.below;
        payloads[1] = counts.within;
    }
    static DEVICE CutCounts decode(const u64 *payloads) {
        return {static_cast<i64>(payloads[0]), static_cast<i64>(payloads[1])};
    }
};

struct WinnerStorage {
    ScanStorage<u32> scan;
    CutCounts carry;
    u32 number;
};

// Writes each line's winners in the order of their indices, as select would.
template <class Key, class Word = WordFor<Key>>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::select_resident)
    collect_winners_kernel(const __grid_constant__ CutSearch search, const KeyOrder<Word> order,
                           Chain<CutCounts> chain, u32 tiles_per_line, Key *winners, i64 *indices) {
    constexpr int items = tuning::select_items<Key>;
    SEAM_DYNAMIC_SHARED(Key, keys);
    SEAM_SHARED(WinnerStorage, shared);
    const bool split = tiles_per_line > 1;
    const u32 number = split ? claim_tile(chain.counter, shared.number) : blockIdx.x;
    const i64 line = number / tiles_per_line, tile = number % tiles_per_line;
    const int capacity = blockDim.x * items, offset = threadIdx.x * items;
    const i64 first = tile * capacity;
    const int count = smaller(capacity, search.keys.length - first);
    stage_tile(keys, capacity, search.keys.start(line) + first * sizeof(Key), sizeof(Key), count);
    const Cut cut = search.cuts[line];
    finish_staging();

    const auto mine = Pack<Key, items>::load(keys + offset);
    u32 below = 0, reached = 0;
#pragma unroll
    for (int i = 0; i < items; i++) {
        const Word score = order(mine.item[i]);
        below |= u32{score < static_cast<Word>(cut.low)} << i;
        reached |= u32{score <= static_cast<Word>(cut.high)} << i;
    }
    reached &= (1u << clamp(count - offset, 0, items)) - 1;
    below &= reached;
    // Both counts of a tile fit one word.
    const auto unpacked = [](u32 both) { return CutCounts{both & 0xffff, both >> 16}; };
    const u32 both = __popc(below) | __popc(reached & ~below) << 16;
    const Scanned<u32> scanned = block_scan(both, Plus<u32>{}, shared.scan);
    CutCounts before = unpacked(scanned.before);
    if (split) {
        chain.states += line * tiles_per_line * chain.words;
        look_back(chain, tile, unpacked(scanned.total), Plus<CutCounts>{}, &shared.carry);
        __syncthreads();
        before = before + shared.carry;
    }

    i64 slot = line * search.k + before.below + smaller(before.within, cut.wanted);
    for (; reached != 0; reached &= reached - 1) {
        const int i = __ffs(reached) - 1;
        if ((below >> i & 1) == 0 && before.within++ >= cut.wanted) continue;
        winners[slot] = keys[offset + i];
        indices[slot++] = first + offset + i;
    }
}

} // namespace impl
