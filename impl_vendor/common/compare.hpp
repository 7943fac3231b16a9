// What the libraries' equal, min_element and sort have in common.
#pragma once

#include "operation.hpp"
#include "types.hpp"

#include <cmath>

namespace adapter {

inline Reason decline_equal(const seam_call &call) {
    const DLTensor &a = call.inputs[0];
    if (!seam_same_type_and_shape(&a, &call.inputs[1])) return "a range has no type or shape";
    if (!seam_is_integer(seam_type_of(&a)) && !Floats::have(a)) return not_compiled;
    return unless_all_dense(call);
}

template <class T>
struct Same {
    double atol;

    ADAPTER_ANYWHERE bool operator()(T x, T y) const {
        if constexpr (std::is_integral_v<T>)
            return x == y;
        else
            return x == y || (std::isnan(x) && std::isnan(y)) || std::abs(x - y) < atol;
    }
};

// Calls `use(first, last, other, predicate)`, and stores its answer.
template <class Use>
void with_equal(const seam_call &call, Use use) {
    const DLTensor &a = call.inputs[0];
    const auto compare = [&](auto zero) {
        using T = decltype(zero);
        put(begin<uint8_t>(call.outputs[0]),
            use(begin<const T>(a), end<const T>(a), begin<const T>(call.inputs[1]),
                Same<T>{seam_real(&call, "atol")}));
    };
    Floats::have(a) ? Floats::with(a, compare) : Words::with(a, compare);
}

// For a call on one dense line of numbers, which the library compares with `<`.
inline Reason decline_ordered_line(const seam_call &call, int axis) {
    if (!Numbers::have(call.inputs[0])) return not_compiled;
    if (const Reason reason = unless_one_line(call.inputs[0], axis)) return reason;
    if (const Reason reason = unless_all_dense(call)) return reason;
    return unless_ordered_by_less(call);
}

inline Reason decline_arg_reduce(const seam_call &call) {
    return decline_ordered_line(call, static_cast<int>(seam_int(&call, "axis")));
}

inline Reason decline_sort(const seam_call &call) {
    return decline_ordered_line(call, call.inputs[0].ndim - 1);
}

// Calls `find(first, last, wants_minimum)`, and stores the element that it points at.
template <class Find>
void with_arg_reduce(const seam_call &call, Find find) {
    Numbers::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const T *first = begin<const T>(call.inputs[0]);
        const T *best = find(first, end<const T>(call.inputs[0]), seam_is(&call, "combine", "min"));
        put(begin<T>(call.outputs[0]), get(best));
        put(begin<int64_t>(call.outputs[1]), best - first);
    });
}

} // namespace adapter
