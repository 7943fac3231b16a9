#pragma once

#include "sort.hpp"

namespace adapter {

inline Reason decline_top_k(const seam_call &call) {
    const DLTensor &values = call.inputs[0];
    if (!PairKeys::have(values)) return "the library carries an index only with a u32 or u64 key";
    if (size(values) > UINT32_MAX) return "the adapter is compiled for 32-bit indices";
    if (!seam_is(&call, "ties", "any")) return "the library's sort is not stable";
    if (seam_int(&call, "sorted") == 0 && seam_int(&call, "k") == 0) {
        return "VQSelect needs an element to select";
    }
    const Reason reason = unless_one_line(values, static_cast<int>(seam_int(&call, "axis")));
    return reason != accepted ? reason : unless_dense(values);
}

inline void top_k(const seam_call &call) {
    const size_t k = seam_int(&call, "k");
    PairKeys::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        auto pairs = pair_up<T>(call.inputs[0], [](size_t index) { return index; });
        with_order(seam_is(&call, "combine", "max"), [&](auto order) {
            if (seam_int(&call, "sorted") != 0) {
                hwy::VQPartialSort(pairs.data(), pairs.size(), k, order);
            } else {
                hwy::VQSelect(pairs.data(), pairs.size(), k - 1, order);
            }
        });
        split<T, int64_t>(pairs, call.outputs[0], call.outputs[1]);
    });
}

} // namespace adapter
