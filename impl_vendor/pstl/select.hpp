#pragma once

#include "common/cursor.hpp"
#include "common/operation.hpp"
#include "policy.hpp"

namespace adapter {

inline Reason decline_select(const seam_call &call) {
    if (is_in_place(call)) return "the ranges of std::copy_if may not overlap";
    return Words::have(call.inputs[0]) ? unless_all_dense(call) : not_compiled;
}

// std::copy_if takes no stencil, so each value travels with its flag until it is stored.
template <class T>
struct Flagged {
    T value;
    uint8_t flag;
    operator T() const { return value; }
};

template <class T>
struct Zip {
    const T *values;
    const uint8_t *flags;
    Flagged<T> operator()(int64_t index) const { return {values[index], flags[index]}; }
};

inline void select(const seam_call &call) {
    Words::with(call.inputs[0], [&](auto word) {
        using T = decltype(word);
        const Cursor<Zip<T>> first{{begin<T>(call.inputs[0]), begin<uint8_t>(call.inputs[1])}};
        T *out = begin<T>(call.outputs[0]);
        const T *last = std::copy_if(par_unseq, first, first + size(call.inputs[0]), out,
                                     [](Flagged<T> item) { return item.flag != 0; });
        *begin<int64_t>(call.outputs[1]) = last - out;
    });
}

} // namespace adapter
