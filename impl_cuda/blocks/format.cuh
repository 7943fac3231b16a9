// Elements whose type is known only at run time. A kernel is compiled once per word size, and a
// few masks tell it what the bits mean.
#pragma once

#include "arithmetic.cuh"

#include <cuda_fp16.h>

#include <type_traits>

namespace impl {

// Calls `body` with an unsigned integer of `size` bytes.
template <class Body>
void with_unsigned(int size, Body body) {
    size == 1 ? body(u8{}) : size == 2 ? body(u16{}) : size == 4 ? body(u32{}) : body(u64{});
}

// The register that holds an element's bits.
template <class Element>
using WordFor = std::conditional_t<sizeof(Element) == 8, u64, u32>;

// Reads an element of `size` bytes, zero-extended.
template <class Word>
DEVICE Word read_bits(const char *address, int size) {
    if (sizeof(Word) == 8 && size == 8) return *reinterpret_cast<const Word *>(address);
    if (size == 4) return *reinterpret_cast<const u32 *>(address);
    if (size == 2) return *reinterpret_cast<const u16 *>(address);
    return *reinterpret_cast<const u8 *>(address);
}

template <class Word>
DEVICE void write_bits(char *address, int size, Word bits) {
    if (sizeof(Word) == 8 && size == 8) {
        *reinterpret_cast<Word *>(address) = bits;
    } else if (size == 4) {
        *reinterpret_cast<u32 *>(address) = static_cast<u32>(bits);
    } else if (size == 2) {
        *reinterpret_cast<u16 *>(address) = static_cast<u16>(bits);
    } else {
        *reinterpret_cast<u8 *>(address) = static_cast<u8>(bits);
    }
}

struct F16 {
    u16 bits;
    DEVICE explicit operator float() const { return __half2float(__ushort_as_half(bits)); }
};

struct BF16 {
    u16 bits;
    DEVICE explicit operator float() const { return bit_cast<float>(u32{bits} << 16); }
};

template <class Word>
struct Format {
    seam_type type;
    int size;
    Word all;       // every bit of the element
    Word sign;      // 0 if unsigned
    Word magnitude; // the bits that are clear in a zero
    Word infinity;  // `all` for integers, so that none of them is a NaN

    HOST_DEVICE bool is_floating() const { return magnitude != all; }
    HOST_DEVICE bool is_nan(Word bits) const { return (bits & magnitude) > infinity; }
    HOST_DEVICE Word sign_extended(Word bits) const { return (bits ^ sign) - sign; }
    DEVICE Word read(const char *address) const { return read_bits<Word>(address, size); }

    // The value of a floating element, as a float or a double.
    template <class Real>
    DEVICE Real real(Word bits) const {
        if constexpr (sizeof(Word) == 8) {
            if (type == SEAM_F64) return bit_cast<double>(bits);
        }
        if (type == SEAM_F32) return bit_cast<float>(static_cast<u32>(bits));
        const u16 half = static_cast<u16>(bits);
        return type == SEAM_F16 ? static_cast<float>(F16{half}) : static_cast<float>(BF16{half});
    }

    // The bits of a value that is exact in this type.
    Word bits_of(double value) const {
        const float single = static_cast<float>(value);
        switch (type) {
        case SEAM_F64: return static_cast<Word>(bit_cast<u64>(value));
        case SEAM_F32: return bit_cast<u32>(single);
        case SEAM_BF16: return bit_cast<u32>(single) >> 16;
        case SEAM_F16: return __half_as_ushort(__float2half(single));
        default:
            return all & (value < 0 ? static_cast<u64>(static_cast<i64>(value))
                                    : static_cast<u64>(value));
        }
    }
};

// `type` is a real type that fits a Word.
template <class Word>
Format<Word> format_of(seam_type type) {
    const int size = static_cast<int>(seam_type_size(type));
    const Word top = Word{1} << (8 * size - 1);
    const Word all = top | (top - 1);
    if (seam_is_integer(type)) return {type, size, all, seam_is_signed(type) ? top : 0, all, all};
    const int fraction = type == SEAM_BF16 ? 7 : type == SEAM_F16 ? 10 : type == SEAM_F32 ? 23 : 52;
    return {type, size, all, top, top - 1, top - (Word{1} << fraction)};
}

} // namespace impl
