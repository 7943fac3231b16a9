// The order of sort's keys, as a map to unsigned numbers. Keys are mapped each time that they are
// looked at and never stored mapped, because the map merges keys that tie and sort keeps their
// bits.
#pragma once

#include "../blocks/format.cuh"

namespace impl {

template <class Word>
struct KeyOrder {
    Format<Word> format;
    bool nans_tie, zeros_tie;
    Word flip; // every bit if descending

    explicit KeyOrder(const seam_call &call)
        : format(format_of<Word>(seam_type_of(&call.inputs[0]))),
          nans_tie(seam_is(&call, "nan", "greatest")), zeros_tie(seam_is(&call, "zeros", "equal")),
          flip(seam_int(&call, "descending") != 0 ? format.all : 0) {}

    DEVICE Word operator()(Word bits) const {
        if (zeros_tie && format.is_zero(bits)) bits = 0;
        return (nans_tie && format.is_nan(bits) ? format.all : format.ordinal(bits)) ^ flip;
    }
};

// The same for integers of up to 32 bits, in one instruction.
struct IntegerOrder {
    u32 flip;

    explicit IntegerOrder(const KeyOrder<u32> &order) : flip(order.format.sign ^ order.flip) {}
    DEVICE u32 operator()(u32 bits) const { return bits ^ flip; }
};

} // namespace impl
