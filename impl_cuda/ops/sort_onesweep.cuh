// The kernels of a onesweep radix sort (Adinets and Merrill, 2022).
#pragma once

#include "../blocks/counters.cuh"
#include "../blocks/format.cuh"
#include "../blocks/layout.cuh"
#include "../blocks/load.cuh"
#include "../blocks/status.cuh"

namespace impl {

// Counts the digits of all passes at once into totals[row][pass][digit], with `parts` blocks a row.
template <class Key, class Order>
__global__ void LAUNCH_BOUNDS(tuning::histogram_threads, tuning::histogram_resident)
    count_digits_kernel(const __grid_constant__ Lines keys, i64 first_row, const Order order,
                        const CounterShape shape, u32 parts, u64 *totals) {
    SEAM_DYNAMIC_SHARED(u32, storage);
    const Counters counters(storage, shape);
    const i64 row = blockIdx.x / parts;
    const char *start = keys.start(first_row + row);
    const Worker worker = worker_in(blockIdx.x % parts, parts);
    const auto count = [&](Key key, i64) {
        const auto number = order(key);
#pragma unroll
        for (int pass = 0; pass < int{sizeof(Key)}; pass++) {
            counters.add(pass * radix + (number >> pass * digit_bits) % radix);
        }
    };
    if (keys.stride == sizeof(Key)) {
        sweep_dense<sizeof(Key) < 4 ? 1 : vector_items<Key>>(reinterpret_cast<const Key *>(start),
                                                             keys.length, worker, count);
    } else {
        const auto key = [&](i64 i) {
            return *reinterpret_cast<const Key *>(start + i * keys.stride);
        };
        sweep(keys.length, worker, key, count);
    }
    counters.collect([&](int counter, u32 total) {
        atomicAdd(totals + row * shape.count + counter, u64{total});
    });
}

// One warp turns the count of each digit into the position where that digit starts.
template <class T>
DEVICE void scan_digits(T *counts) {
    constexpr int per_lane = radix / warp_size;
    auto mine = Pack<T, per_lane>::load(counts + lane_index() * per_lane);
    T total = 0;
#pragma unroll
    for (const T count : mine.item) total += count;
    T start = warp_inclusive_scan(total, Plus<T>{}) - total;
#pragma unroll
    for (T &item : mine.item) {
        const T count = item;
        item = start;
        start += count;
    }
    mine.store(counts + lane_index() * per_lane);
}

static __global__ void __launch_bounds__(warp_size) scan_digits_kernel(u64 *totals) {
    scan_digits(totals + i64{blockIdx.x} * radix);
}

// The lanes whose digit is the same as this lane's. A ballot per bit takes a fixed time, while the
// match instruction slows down with each distinct value.
DEVICE u32 lanes_with_digit(u32 digit) {
#ifdef SEAM_EMULATOR
    // There each ballot costs as much as the match. Blocks of one warp still run the code below.
    if (blockDim.x > warp_size) return __match_any_sync(all_lanes, digit);
#endif
    u32 peers = all_lanes;
#pragma unroll
    for (int bit = 0; bit < digit_bits; bit++) {
        const bool set = (digit & 1u << bit) != 0;
        peers &= __ballot_sync(all_lanes, set) ^ (set ? 0 : all_lanes);
    }
    return peers;
}

// How many keys of this warp, in this call and earlier ones, precede this one with the same digit.
DEVICE u32 rank_in_warp(u32 digit, u32 *warp_counts) {
    const u32 peers = lanes_with_digit(digit);
    const int leader = warp_size - 1 - __clz(peers);
    const u32 lower_peers = __popc(peers & ((1u << lane_index()) - 1));
    u32 earlier = 0;
    if (lane_index() == leader) earlier = atomicAdd(warp_counts + digit, lower_peers + 1);
    return __shfl_sync(all_lanes, earlier, leader) + lower_peers;
}

// The look-back for one digit, whose state in this tile is at `state`, after `earlier` tiles.
DEVICE u32 count_in_earlier_tiles(const u32 *state, int earlier) {
    u32 sum = 0;
    for (;; earlier -= tuning::sort_window, state -= tuning::sort_window * radix) {
        u32 window[tuning::sort_window];
#pragma unroll
        for (int i = 0; i < tuning::sort_window; i++) {
            window[i] = i < earlier ? load_status(state - (i + 1) * radix)
                                    : tagged(Status::running_total, 0u);
        }
#pragma unroll
        for (int i = 0; i < tuning::sort_window; i++) {
            while (status_of(window[i]) == Status::pending) {
                SEAM_SPIN();
                window[i] = load_status(state - (i + 1) * radix);
            }
            sum += payload_of(window[i]);
            if (status_of(window[i]) == Status::running_total) return sum;
        }
    }
}

// One launch: one digit of a stretch of tiles, in each of several rows.
struct Pass {
    Lines keys, values; // `values.size` is 0 if there are none
    i64 first_row;
    char *sorted_keys, *sorted_values; // dense, and starting at the first row
    int shift;
    i64 first_tile;
    u32 tiles_per_row;
    // Where each digit of this stretch starts in its row, and the same for the next stretch.
    const u64 *starts;
    u64 *next_starts;
    u32 *counter, *states;
};

template <class Key>
struct SweepTile {
    static constexpr int capacity = tuning::threads * tuning::sort_items<Key>;

    alignas(vector_bytes) Key keys[capacity];
    alignas(vector_bytes) u32 starts[radix + 1]; // of each digit in the sorted tile
    u32 warp_counts[tuning::warps][radix];
    i64 shifts[radix]; // from a slot of the sorted tile to its place in the output
    u16 origins[capacity];
    u32 number;

    // Totals each digit and publishes it. A warp's count becomes that of the warps before it.
    DEVICE void count_digits(u32 *states) {
        const int warps = blockDim.x / warp_size;
#pragma unroll 1
        for (int digit = threadIdx.x; digit < radix; digit += blockDim.x) {
            u32 total = 0;
#pragma unroll 4
            for (int warp = 0; warp < warps; warp++) {
                const u32 count = warp_counts[warp][digit];
                warp_counts[warp][digit] = total;
                total += count;
            }
            starts[digit] = total;
            store_status(states + digit, tagged(Status::tile_total, total));
        }
        if (threadIdx.x == 0) starts[radix] = blockDim.x * tuning::sort_items<Key>;
        __syncthreads();
        if (warp_index() == 0) scan_digits(starts);
        __syncthreads();
    }

    DEVICE void locate_digits(const Pass &pass, u32 *states, i64 row, u32 tile) {
#pragma unroll 1
        for (int digit = threadIdx.x; digit < radix; digit += blockDim.x) {
            const i64 entry = row * int{sizeof(Key)} * radix + digit;
            const i64 stretch_start = pass.starts[entry];
            const u32 count = starts[digit + 1] - starts[digit];
            const u32 earlier = count_in_earlier_tiles(states + digit, tile);
            store_status(states + digit, tagged(Status::running_total, earlier + count));
            const i64 start = stretch_start + earlier;
            shifts[digit] = row * pass.keys.length + start - starts[digit];
            if (tile + 1 == pass.tiles_per_row) pass.next_starts[entry] = start + count;
        }
        __syncthreads();
    }
};

// Sorts the staged tile by digit. The padding of a row's last tile takes the highest digit, and so
// stays behind all the keys.
template <class Key, class DigitOf>
DEVICE void sort_tile(SweepTile<Key> &shared, int count, DigitOf digit_of, bool keeps_origins,
                      u32 *states) {
    constexpr int items = tuning::sort_items<Key>;
    const int first = warp_index() * warp_size * items + lane_index();
    u32 *warp_counts = shared.warp_counts[warp_index()];
    Key keys[items];
    u32 places[items]; // the rank within the warp, above the digit
#pragma unroll
    for (int i = 0; i < items; i++) {
        keys[i] = shared.keys[first + i * warp_size];
        const u32 digit = first + i * warp_size < count ? digit_of(keys[i]) : radix - 1;
        places[i] = rank_in_warp(digit, warp_counts) * radix + digit;
    }
    __syncthreads();
    shared.count_digits(states);
#pragma unroll
    for (int i = 0; i < items; i++) {
        const u32 digit = places[i] % radix;
        const u32 slot = shared.starts[digit] + warp_counts[digit] + places[i] / radix;
        shared.keys[slot] = keys[i];
        if (keeps_origins) shared.origins[slot] = first + i * warp_size;
    }
}

template <class Key, class Order>
__global__ void LAUNCH_BOUNDS(tuning::threads, tuning::sort_resident)
    onesweep_kernel(const Pass pass, const Order order) {
    SEAM_SHARED(SweepTile<Key>, shared);
    const u32 number = claim_tile(pass.counter, shared.number);
    const u32 row = number / pass.tiles_per_row, tile = number % pass.tiles_per_row;
    const int capacity = blockDim.x * tuning::sort_items<Key>;
    const i64 first = (pass.first_tile + tile) * capacity;
    const int count = smaller(capacity, pass.keys.length - first);
    const char *keys = pass.keys.start(pass.first_row + row) + first * pass.keys.stride;
    stage_tile(shared.keys, capacity, keys, pass.keys.stride, count);
#pragma unroll
    for (int digit = 0; digit < radix; digit += warp_size) {
        shared.warp_counts[warp_index()][digit + lane_index()] = 0;
    }
    finish_staging();

    const auto digit_of = [&](Key key) -> u32 { return (order(key) >> pass.shift) % radix; };
    u32 *states = pass.states + i64{number} * radix;
    const int value_size = pass.values.size;
    sort_tile(shared, count, digit_of, value_size != 0, states);
    shared.locate_digits(pass, states, row, tile);

    const auto place_of = [&](int slot) {
        return shared.shifts[digit_of(shared.keys[slot])] + slot;
    };
#pragma unroll 4
    for (int slot = threadIdx.x; slot < count; slot += blockDim.x) {
        reinterpret_cast<Key *>(pass.sorted_keys)[place_of(slot)] = shared.keys[slot];
    }
    if (value_size == 0) return;
    const char *values = pass.values.start(pass.first_row + row) + first * pass.values.stride;
    sweep(
        count, worker_in(0, 1),
        [&](i64 slot) {
            return read_bits<u64>(values + shared.origins[slot] * pass.values.stride, value_size);
        },
        [&](u64 value, i64 slot) {
            write_bits(pass.sorted_values + place_of(slot) * value_size, value_size, value);
        });
}

} // namespace impl
