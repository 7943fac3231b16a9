// A line of any stride and alignment, as chunks of 16 bytes.
#pragma once

#include "layout.cuh"
#include "load.cuh"

namespace impl {

// A chunk that is whole, contiguous and aligned moves as one vector, and any other element by
// element. `first` is the index of a chunk's first element, and may be negative. Where a chunk
// overhangs the line, it repeats the line's nearest element.
template <class T>
struct ChunkedLine {
    static constexpr int n = vector_items<T>;
    using Chunk = Pack<T, n>;

    char *start;
    i64 stride, length;

    // How far before the line its chunks must start, to be aligned.
    DEVICE int overhang() const {
        return stride == sizeof(T) ? reinterpret_cast<uintptr_t>(start) % vector_bytes / sizeof(T)
                                   : 0;
    }

    // A bit for each element of the chunk that is inside the line.
    DEVICE u32 inside(i64 first) const {
        return (1u << smaller(n, length - first)) - (1u << larger(0, -first));
    }

    DEVICE Chunk load(i64 first) const {
        return is_vector(first) ? Chunk::load(element(first)) : load_singly(first);
    }

    DEVICE void stage(i64 first, T *shared) const {
        is_vector(first) ? stage_vector(shared, element(first)) : load_singly(first).store(shared);
    }

    DEVICE void store(i64 first, const Chunk &chunk) const {
        if (is_vector(first)) return chunk.store(element(first));
        const u32 bits = inside(first);
#pragma unroll
        for (int i = 0; i < n; i++) {
            if (bits >> i & 1) *element(first + i) = chunk.item[i];
        }
    }

private:
    DEVICE T *element(i64 index) const { return reinterpret_cast<T *>(start + index * stride); }

    DEVICE bool is_vector(i64 first) const {
        return stride == sizeof(T) && first >= 0 && first + n <= length &&
               is_vector_aligned(element(first));
    }

    DEVICE Chunk load_singly(i64 first) const {
        const int low = larger(0, -first), high = smaller(n, length - first) - 1;
        Chunk chunk;
#pragma unroll
        for (int i = 0; i < n; i++) chunk.item[i] = *element(first + min(max(i, low), high));
        return chunk;
    }
};

template <class T>
DEVICE ChunkedLine<T> chunked(const Lines &lines, i64 line) {
    return {lines.start(line), lines.stride, lines.length};
}

} // namespace impl
