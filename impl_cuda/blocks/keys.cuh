// Segments that end with their line, or where the next key differs.
//
// Looking at the next key, never the previous one, is what makes it safe to write over the keys: a
// tile reads only keys of its own and of the next tile, and that tile writes nothing until this one
// has published its total.
#pragma once

#include "segments.cuh"

namespace impl {

// For a tile whose keys are contiguous and 16-aligned, and in which no line ends.
template <class Key>
DEVICE void compare_key_vectors(const Key *keys, int count, End *ends) {
    constexpr int n = vector_items<Key>;
    struct Fetched {
        uint4 vector;
        Key next;
    };
    sweep_tile<n, tuning::sweep_loads>(
        count,
        [&](int i) {
            return Fetched{*reinterpret_cast<const uint4 *>(keys + i), keys[i + n]};
        },
        [&](Fetched fetched, int i) {
            const auto mine = bit_cast<Pack<Key, n>>(fetched.vector);
            Pack<End, n> marks;
#pragma unroll
            for (int j = 0; j < n; j++) {
                const Key next = j + 1 < n ? mine.item[j + 1] : fetched.next;
                marks.item[j] = mine.item[j] != next ? End::segment : End::none;
            }
            marks.store(ends + i);
        });
}

template <class Key>
DEVICE void compare_keys(const Integers &keys, const Sequence &sequence, i64 tile, End *ends) {
    const int count = sequence.tile_positions();
    const i64 first = tile * count, length = sequence.length.value;
    const auto key = [&](i64 i) {
        return reinterpret_cast<const Key *>(keys.data + i * keys.stride);
    };
    const i64 start = sequence.index_at(first);
    if (keys.stride == sizeof(Key) && is_vector_aligned(key(start)) &&
        count % vector_items<Key> == 0 && start + count < length) {
        return compare_key_vectors(key(start), count, ends);
    }
    struct Fetched {
        Key key, next;
        bool ends_line;
    };
    sweep_tile<1, tuning::segment_loads>(
        count,
        [&](int i) {
            const i64 index = sequence.index_at(first + i);
            if (index + 1 == length || first + i >= sequence.positions) return Fetched{0, 0, true};
            return Fetched{*key(index), *key(index + 1), false};
        },
        [&](Fetched fetched, int i) {
            const End by_key = fetched.key != fetched.next ? End::segment : End::none;
            ends[i] = fetched.ends_line ? End::line : by_key;
        });
}

// Marks the ends in a tile. With keys of size 0, only lines end.
DEVICE void mark_ends(const Integers &keys, const Sequence &sequence, i64 tile, End *ends) {
    if (keys.size == 4) return compare_keys<u32>(keys, sequence, tile, ends);
    if (keys.size == 8) return compare_keys<u64>(keys, sequence, tile, ends);
    const int count = sequence.tile_positions();
#pragma unroll 1
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        const bool last = sequence.index_at(tile * count + i) + 1 == sequence.length.value;
        ends[i] = last ? End::line : End::none;
    }
}

} // namespace impl
