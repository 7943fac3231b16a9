#pragma once

#include "fold.hpp"

#include <boost/compute/algorithm/reduce_by_key.hpp>

namespace adapter {

using WideKeyValues = Types<float>;

inline Reason decline_reduce_by_key(const seam_call &call) {
    const bool wide_keys = call.inputs[0].dtype.bits == 64;
    if (wide_keys && !WideKeyValues::have(call.outputs[1])) return not_compiled;
    return decline_fold(call, call.inputs[1], call.outputs[1]);
}

template <class Key, class Iterator>
void reduce_runs(Ranges &ranges, const seam_call &call, Iterator values) {
    using T = typename Iterator::value_type;
    const auto keys = ranges.input<Key>(call.inputs[0]);
    const auto out_keys = ranges.output<Key>(call.outputs[0]);
    const auto ends = compute::reduce_by_key(
        keys, keys + size(call.inputs[0]), values, out_keys, ranges.output<T>(call.outputs[1]),
        combiner<T>(seam_fold_of(&call).combine), compute::equal_to<Key>(), ranges.queue);
    ranges.store<int64_t>(call.outputs[2], ends.first - out_keys);
}

inline void reduce_by_key(Ranges &ranges, const seam_call &call) {
    const DLTensor &values = call.inputs[1];
    if (call.inputs[0].dtype.bits == 64) {
        WideKeyValues::with(values, [&](auto zero) {
            reduce_runs<uint64_t>(ranges, call, ranges.input<decltype(zero)>(values));
        });
    } else if (seam_is(&call, "combine", "count")) {
        Countable::with(values, [&](auto zero) {
            reduce_runs<uint32_t>(ranges, call, non_zeros(ranges.input<decltype(zero)>(values)));
        });
    } else {
        Numbers::with(values, [&](auto zero) {
            reduce_runs<uint32_t>(ranges, call, ranges.input<decltype(zero)>(values));
        });
    }
}

} // namespace adapter
