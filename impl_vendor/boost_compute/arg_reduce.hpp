#pragma once

#include "ranges.hpp"

#include <boost/compute/algorithm/max_element.hpp>
#include <boost/compute/algorithm/min_element.hpp>

namespace adapter {

inline Reason decline_arg_reduce(const seam_call &call) {
    const Reason reason = decline_line(call, call.inputs[0], seam_fold_of(&call).axis);
    return reason != accepted ? reason : unless_ordered_by_less(call);
}

inline void arg_reduce(Ranges &ranges, const seam_call &call) {
    Numbers::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const auto first = ranges.input<T>(call.inputs[0]);
        const auto last = first + size(call.inputs[0]);
        const auto best = seam_is(&call, "combine", "min")
                              ? compute::min_element(first, last, ranges.queue)
                              : compute::max_element(first, last, ranges.queue);
        ranges.store<T>(call.outputs[0], best.read(ranges.queue));
        ranges.store<int64_t>(call.outputs[1], best - first);
    });
}

} // namespace adapter
