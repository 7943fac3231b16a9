// Updates of cells in global memory that other threads update too.
//
// An updater works on the bits of 4- or 8-byte numbers, and has
//     Word operator()(Word a, Word b)   combines two updates of one cell
//     void apply(Word *cell, Word)      combines one into the cell, atomically
#pragma once

#include "score.cuh"

#include <cmath>

namespace impl {

// Of several such stores to one address, one wins whole. A vector is two stores of 8 bytes.
template <class Unit>
DEVICE void store_relaxed(Unit *address, Unit value) {
    *static_cast<volatile Unit *>(address) = value;
}

DEVICE void store_relaxed(uint4 *address, uint4 value) {
    const u64 low = u64{value.y} << 32 | value.x, high = u64{value.w} << 32 | value.z;
#ifdef SEAM_EMULATOR
    store_relaxed(reinterpret_cast<u64 *>(address), low);
    SEAM_YIELD();
    store_relaxed(reinterpret_cast<u64 *>(address) + 1, high);
#else
    asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(address), "l"(low), "l"(high)
                 : "memory");
#endif
}

template <class Word>
struct AddIntegers : Plus<Word> {
    DEVICE void apply(Word *cell, Word update) const { atomicAdd(cell, update); }
};

struct AddDoubles {
    DEVICE u64 operator()(u64 a, u64 b) const {
        return bit_cast<u64>(bit_cast<double>(a) + bit_cast<double>(b));
    }
    DEVICE void apply(u64 *cell, u64 update) const {
        atomicAdd(reinterpret_cast<double *>(cell), bit_cast<double>(update));
    }
};

struct AddFloats {
    DEVICE u32 operator()(u32 a, u32 b) const {
        return bit_cast<u32>(bit_cast<float>(a) + bit_cast<float>(b));
    }

    // The hardware's addition flushes subnormal numbers to zero. Beside a term of 2^-100 or more, a
    // subnormal term is rounded away anyhow, and no sum is subnormal.
    DEVICE void apply(u32 *cell, u32 update) const {
        const float term = bit_cast<float>(update);
        if (fabsf(term) >= 0x1p-100f) {
            atomicAdd(reinterpret_cast<float *>(cell), term);
        } else if (term != 0) {
            u32 expected, found = 0;
            do {
                expected = found;
                found = atomicCAS(cell, expected, (*this)(expected, update));
            } while (found != expected);
        }
    }
};

// Minima or maxima, of numbers that are not NaN. The hardware has them only for integers, but a
// positive float orders as a signed integer does, and a negative one as an unsigned one reversed.
template <class Word>
struct KeepExtreme {
    Toggle<Word> score;
    Word float_sign; // 0 for integers
    bool is_signed, least;

    KeepExtreme(const Format<Word> &format, bool keeps_least)
        : score(total_order(format, keeps_least).toggle),
          float_sign(format.is_floating() ? format.sign : 0), is_signed(format.sign != 0),
          least(keeps_least) {}

    DEVICE Word operator()(Word a, Word b) const { return score(b) > score(a) ? b : a; }

    DEVICE void apply(Word *cell, Word update) const {
        using Signed = std::make_signed_t<Word>;
        const bool reversed = (update & float_sign) != 0;
        if (is_signed && !reversed) {
            keep(reinterpret_cast<Signed *>(cell), static_cast<Signed>(update), least);
        } else {
            keep(cell, update, least != reversed);
        }
    }

private:
    template <class Integer>
    static DEVICE void keep(Integer *cell, Integer update, bool lower) {
        lower ? atomicMin(cell, update) : atomicMax(cell, update);
    }
};

} // namespace impl
