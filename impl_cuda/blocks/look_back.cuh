// Decoupled look-back (Merrill and Garland, 2016), which lets a scan read its input only once.
//
// Each tile publishes its own total as soon as it has it. One warp then reads the states of a
// window of earlier tiles at once, and adds up their totals until it meets a running total. It
// publishes its own running total in turn. No tile waits for another one's look-back.
#pragma once

#include "status.cuh"
#include "warp.cuh"

namespace impl {

// How a value is cut into the payloads of status words: by default, 32 bits to a word.
template <class T>
struct Wire {
    static constexpr int words = sizeof(T) / sizeof(u32);
    struct Pieces {
        u32 piece[words];
    };

    static DEVICE void encode(T value, u64 *payloads) {
        const Pieces pieces = bit_cast<Pieces>(value);
        for (int i = 0; i < words; i++) payloads[i] = pieces.piece[i];
    }

    static DEVICE T decode(const u64 *payloads) {
        Pieces pieces;
        for (int i = 0; i < words; i++) pieces.piece[i] = static_cast<u32>(payloads[i]);
        return bit_cast<T>(pieces);
    }
};

// A count of elements is never negative and below 2^62, so it fits one word.
template <>
struct Wire<i64> {
    static constexpr int words = 1;
    static DEVICE void encode(i64 count, u64 *payloads) { payloads[0] = count; }
    static DEVICE i64 decode(const u64 *payloads) { return static_cast<i64>(payloads[0]); }
};

// The states of the tiles of one launch: one for each tile and column.
template <class T>
struct Chain {
    static constexpr int words = Wire<T>::words;

    u32 *counter; // for claim_tile
    u64 *states;
    // Whether a tile writes where an earlier one reads. It may once its look-back has ended,
    // provided that every tile has finished reading before it starts its own.
    bool overwrites;

    DEVICE void publish(i64 slot, Status status, T value) const {
        u64 payloads[words];
        Wire<T>::encode(value, payloads);
#pragma unroll
        for (int i = 0; i < words; i++) {
            store_status(states + slot * words + i, tagged(status, payloads[i]), overwrites);
        }
    }

    // Each status is written only once, so words with the same tag belong to the same value.
    DEVICE Status await(i64 slot, T &value) const {
        for (;;) {
            u64 state[words];
#pragma unroll
            for (int i = 0; i < words; i++) {
                state[i] = load_status(states + slot * words + i, overwrites);
            }
            const Status status = status_of(state[0]);
            bool ready = status != Status::pending;
#pragma unroll
            for (int i = 0; i < words; i++) {
                ready &= status_of(state[i]) == status;
                state[i] = payload_of(state[i]);
            }
            if (ready) {
                value = Wire<T>::decode(state);
                return status;
            }
            SEAM_SPIN();
        }
    }
};

template <class T>
i64 chain_bytes(i64 tiles, int columns) {
    return tiles * columns * Wire<T>::words * sizeof(u64);
}

// A launch of one tile needs no state, and so no memset.
template <class T>
Chain<T> make_chain(Job &job, i64 tiles, int columns = 1, bool overwrites = false) {
    if (tiles == 1) return {nullptr, nullptr, false};
    constexpr int header = 16; // words: the counter has a cache line to itself
    u64 *memory = job.take_zeroed_scratch<u64>(header + tiles * columns * Wire<T>::words);
    if (memory == nullptr) return {nullptr, nullptr, overwrites};
    return {reinterpret_cast<u32 *>(memory), memory + header, overwrites};
}

// Combines all tiles before `tile`, for the first `columns` lanes. Lane i reads column
// i % columns of the tile that lies 1 + i / columns before the window's end.
template <class Op, class T>
DEVICE T combine_earlier_tiles(const Chain<T> &chain, i64 tile, const Op &op, int columns) {
    const int lane = lane_index();
    const u32 my_column = (all_lanes / ((1u << columns) - 1)) << (lane & (columns - 1));
    const u32 nearer_lanes = my_column & ((1u << lane) - 1);
    i64 slot = (tile - 1 - lane / columns) * columns + (lane & (columns - 1));
    T result = op.identity();
    bool done = false;
    do {
        T value = op.identity();
        const bool last = done || slot < 0 || chain.await(slot, value) == Status::running_total;
        const u32 last_lanes = __ballot_sync(all_lanes, last);
        if ((last_lanes & nearer_lanes) != 0) value = op.identity();
        result = op(warp_reduce(value, op, columns), result);
        done = (last_lanes & my_column) != 0;
        slot -= warp_size;
    } while (columns == 1 ? !done : !__all_sync(all_lanes, done));
    return result;
}

// Every thread passes its column's `total` for this tile. The first warp does the work, and leaves
// the combination of all earlier tiles in shared `carry[column]`, to be read after a barrier.
template <class Op, class T>
DEVICE void look_back(const Chain<T> &chain, i64 tile, T total, const Op &op, T *carry,
                      int columns = 1) {
    if (warp_index() != 0) return;
    const int lane = lane_index();
    const bool publishes = lane < columns && tile + 1 < gridDim.x;
    T earlier = op.identity();
    if (tile > 0) {
        if (publishes) chain.publish(tile * columns + lane, Status::tile_total, total);
        earlier = combine_earlier_tiles(chain, tile, op, columns);
        if (chain.overwrites) __syncwarp(); // orders the other lanes' acquires before the release
    }
    if (publishes) chain.publish(tile * columns + lane, Status::running_total, op(earlier, total));
    if (lane < columns) carry[lane] = earlier;
}

} // namespace impl
