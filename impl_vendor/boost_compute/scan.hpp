#pragma once

#include "fold.hpp"

#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>

namespace adapter {

inline Reason decline_scan(const seam_call &call) {
    const seam_fold fold = seam_fold_of(&call);
    if (fold.has_init && !fold.exclusive) return "inclusive_scan takes no initial value";
    return decline_fold(call, call.inputs[0], call.outputs[0]);
}

inline void scan(Ranges &ranges, const seam_call &call) {
    const seam_fold fold = seam_fold_of(&call);
    Numbers::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const auto first = ranges.input<T>(call.inputs[0]);
        const auto last = first + size(call.inputs[0]);
        const auto out = ranges.output<T>(call.outputs[0]);
        const auto combine = combiner<T>(fold.combine);
        if (fold.exclusive) {
            compute::exclusive_scan(first, last, out, seed_of<T>(fold), combine, ranges.queue);
        } else {
            compute::inclusive_scan(first, last, out, combine, ranges.queue);
        }
    });
}

} // namespace adapter
