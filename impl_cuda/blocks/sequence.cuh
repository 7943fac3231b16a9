// All the lines of a tensor laid end to end, and cut into tiles without regard to where they end,
// so that a million short rows keep the device as busy as one long row. Along an outer axis, up to
// 16 neighbouring lines travel side by side as columns, which coalesces the accesses.
//
// A tile's slots go position by position, with the columns of a position adjacent.
#pragma once

#include "layout.cuh"
#include "load.cuh"

namespace impl {

// An element of a line. The line is past the last if its column has run out.
struct Place {
    i64 line, index;
};

struct Sequence {
    i64 lines;
    Divisor length;
    Divisor adjacent; // the lines that lie next to one another in a dense tensor
    int column_bits;
    i64 positions;
    int items, threads; // of a tile

    HOST_DEVICE int columns() const { return 1 << column_bits; }
    HOST_DEVICE int tile_slots() const { return threads * items; }
    HOST_DEVICE int tile_positions() const { return tile_slots() >> column_bits; }
    HOST_DEVICE i64 tiles() const { return divide_up(positions, tile_positions()); }

    DEVICE i64 index_at(i64 position) const { return length.remainder(position); }

    DEVICE Place place(i64 tile, int slot) const {
        const i64 position = tile * tile_positions() + (slot >> column_bits);
        const i64 bundle = length.quotient(position);
        return {(bundle << column_bits) + (slot & (columns() - 1)),
                position - bundle * length.value};
    }

    // Where an element lies in a dense tensor with this extent along the lines.
    DEVICE i64 dense_index(Place at, i64 extent) const {
        const i64 outer = adjacent.quotient(at.line);
        return (outer * (extent - 1) + at.index) * adjacent.value + at.line;
    }

    // How many tiles, from the first on, consist of whole 16-byte vectors of this tensor.
    i64 vector_tiles(const DLTensor &tensor) const {
        if (!seam_is_dense(&tensor) || tensor.byte_offset % vector_bytes != 0) return 0;
        const int n = vector_bytes / element_size(tensor);
        if (columns() % n == 0 && adjacent.value % n == 0) return tiles();
        return columns() == adjacent.value ? lines * length.value / tile_slots() : 0;
    }
};

// Loads a tile N elements at a time from address_of(Place), and converts it with `fold`.
template <class Element, int N, class Fold, class AddressOf>
DEVICE void load_slots(const Sequence &sequence, i64 tile, const Fold &fold, AddressOf address_of,
                       typename Fold::Value *slots) {
    using Elements = Pack<Element, N>;
    sweep_tile<N, N == 1 ? tuning::segment_loads : vector_loads<Element>>(
        sequence.tile_slots(),
        [&](int slot) {
            const Place at = sequence.place(tile, slot);
            return at.line < sequence.lines ? Elements::load_words(address_of(at))
                                            : typename Elements::Words{};
        },
        [&](typename Elements::Words words, int slot) {
            const auto elements = bit_cast<Elements>(words);
            Pack<typename Fold::Value, N> values;
#pragma unroll
            for (int i = 0; i < N; i++) values.item[i] = fold.map(elements.item[i]);
            values.store(slots + slot);
        });
}

// Converts a tile with `fold`, and stores it N results at a time in a dense tensor.
template <class Result, int N, class Fold>
DEVICE void store_slots(const Sequence &sequence, i64 tile, const Fold &fold,
                        const typename Fold::Value *slots, Result *output) {
#pragma unroll 1
    for (int slot = threadIdx.x * N; slot < sequence.tile_slots(); slot += blockDim.x * N) {
        const Place at = sequence.place(tile, slot);
        if (at.line >= sequence.lines) continue;
        const auto values = Pack<typename Fold::Value, N>::load(slots + slot);
        Pack<Result, N> results;
#pragma unroll
        for (int i = 0; i < N; i++) results.item[i] = fold.result(values.item[i], Result{});
        results.store(output + sequence.dense_index(at, sequence.length.value));
    }
}

} // namespace impl
