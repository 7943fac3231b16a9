#pragma once

#include "copy.hpp"

#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/stable_sort.hpp>
#include <boost/compute/algorithm/stable_sort_by_key.hpp>

namespace adapter {

using PairKeys = Types<int32_t, float>;
using PairValue = uint32_t;

inline Reason decline_sort(const seam_call &call) {
    const DLTensor &keys = call.inputs[0];
    if (call.input_count > 1 &&
        !(PairKeys::have(keys) && Widths<PairValue>::have(call.inputs[1]))) {
        return not_compiled;
    }
    const Reason reason = decline_line(call, keys, keys.ndim - 1);
    return reason != accepted ? reason : unless_ordered_by_less(call);
}

// Calls `use(first, last, order)`. Only the library's own less and greater reach its radix sort.
template <class Keys, class Use>
void with_keys(Ranges &ranges, const seam_call &call, Use use) {
    Keys::with(call.outputs[0], [&](auto zero) {
        using T = decltype(zero);
        const auto first = ranges.output<T>(call.outputs[0]);
        const auto last = first + size(call.outputs[0]);
        seam_int(&call, "descending") != 0 ? use(first, last, compute::greater<T>())
                                           : use(first, last, compute::less<T>());
    });
}

inline void sort(Ranges &ranges, const seam_call &call) {
    for (int i = 0; i < call.input_count && !is_in_place(call); i++) {
        copy_tensor(ranges, call.inputs[i], call.outputs[i]);
    }
    const bool stable = seam_int(&call, "stable") != 0;
    if (call.input_count == 1) {
        with_keys<Numbers>(ranges, call, [&](auto first, auto last, auto order) {
            stable ? compute::stable_sort(first, last, order, ranges.queue)
                   : compute::sort(first, last, order, ranges.queue);
        });
        return;
    }
    const auto values = ranges.output<PairValue>(call.outputs[1]);
    with_keys<PairKeys>(ranges, call, [&](auto first, auto last, auto order) {
        stable ? compute::stable_sort_by_key(first, last, values, order, ranges.queue)
               : compute::sort_by_key(first, last, values, order, ranges.queue);
    });
}

} // namespace adapter
