#pragma once

#include "common/compare.hpp"
#include "copy.hpp"
#include "policy.hpp"

namespace adapter {

inline Reason decline_sort_of_keys(const seam_call &call) {
    return call.input_count == 1 ? decline_sort(call) : "the library has no sort by key";
}

inline void sort(const seam_call &call) {
    if (!is_in_place(call)) copy(call);
    const DLTensor &keys = call.outputs[0];
    const bool descending = seam_int(&call, "descending") != 0;
    // Equal integers cannot be told apart, so they may always take the unstable sort.
    const bool stable = seam_int(&call, "stable") != 0 && Floats::have(keys);
    if (Types<uint32_t>::have(keys) && !descending) { // the call that is benchmarked
        std::sort(par_unseq, begin<uint32_t>(keys), end<uint32_t>(keys));
        return;
    }
    const auto order = [descending](auto a, auto b) { return descending ? b < a : a < b; };
    if (stable) {
        Floats::with(keys, [&](auto zero) {
            using T = decltype(zero);
            std::stable_sort(par_unseq, begin<T>(keys), end<T>(keys), order);
        });
    } else {
        Numbers::with(keys, [&](auto zero) {
            using T = decltype(zero);
            std::sort(par_unseq, begin<T>(keys), end<T>(keys), order);
        });
    }
}

} // namespace adapter
