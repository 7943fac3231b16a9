#pragma once

#include "pstl/sort.hpp"

namespace adapter {

using PairKeys = Types<int32_t, float>;
using PairValue = uint32_t;

inline Reason decline_sort_by_key(const seam_call &call) {
    const bool compiled = call.input_count == 1 || (PairKeys::have(call.inputs[0]) &&
                                                    Widths<PairValue>::have(call.inputs[1]));
    return compiled ? decline_sort(call) : not_compiled;
}

inline void sort_by_key(const seam_call &call) {
    if (call.input_count == 1) return sort(call);
    const DLTensor &keys = call.outputs[0];
    PairValue *values = begin<PairValue>(call.outputs[1]);
    if (!is_in_place(call)) {
        copy(call);
        std::copy_n(par_unseq, begin<PairValue>(call.inputs[1]), size(keys), values);
    }
    const bool descending = seam_int(&call, "descending") != 0;
    PairKeys::with(keys, [&](auto zero) {
        using T = decltype(zero);
        const auto order = [descending](T a, T b) { return descending ? b < a : a < b; };
        if (seam_int(&call, "stable") != 0) {
            oneapi::dpl::stable_sort_by_key(par_unseq, begin<T>(keys), end<T>(keys), values, order);
        } else {
            oneapi::dpl::sort_by_key(par_unseq, begin<T>(keys), end<T>(keys), values, order);
        }
    });
}

} // namespace adapter
