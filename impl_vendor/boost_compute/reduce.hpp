#pragma once

#include "fold.hpp"

#include <boost/compute/algorithm/reduce.hpp>

namespace adapter {

inline Reason decline_reduce(const seam_call &call) {
    if (seam_int(&call, "has_init") != 0) return "reduce takes no initial value";
    if (size(call.inputs[0]) == 0) return "reduce leaves the result of an empty range unwritten";
    return decline_fold(call, call.inputs[0], call.outputs[0]);
}

inline void reduce(Ranges &ranges, const seam_call &call) {
    const DLTensor &values = call.inputs[0];
    const seam_combine combine = seam_fold_of(&call).combine;
    const auto apply = [&](auto first, auto function) {
        typename decltype(first)::value_type result{};
        compute::reduce(first, first + size(values), &result, function, ranges.queue);
        ranges.store(call.outputs[0], result);
    };
    if (combine == SEAM_COUNT) {
        Countable::with(values, [&](auto zero) {
            apply(non_zeros(ranges.input<decltype(zero)>(values)), compute::plus<uint32_t>());
        });
        return;
    }
    Numbers::with(values, [&](auto zero) {
        using T = decltype(zero);
        const auto first = ranges.input<T>(values);
        // On a GPU the library's own plus has a kernel to itself.
        combine == SEAM_SUM ? apply(first, compute::plus<T>()) : apply(first, combiner<T>(combine));
    });
}

} // namespace adapter
