#pragma once

#include "common/fold.hpp"
#include "pstl/policy.hpp"

namespace adapter {

// The library's manual asks this of every scan, and of reduce_by_segment, on the host.
inline Reason unless_zero_is_identity(const Fold &fold) {
    constexpr Reason reason = "the library needs an operator whose identity is 0";
    switch (fold.combine) {
    case SEAM_PRODUCT:
    case SEAM_MIN:
    case SEAM_ALL: return reason;
    case SEAM_MAX: return fold.results.dtype.code == kDLUInt ? accepted : reason;
    default: return accepted;
    }
}

template <Reason (*decline)(const seam_call &), int input, int output>
Reason decline_scanning(const seam_call &call) {
    const Reason reason = decline(call);
    return reason != accepted ? reason : unless_zero_is_identity(Fold(call, input, output));
}

inline void reduce_by_key(const seam_call &call) {
    const int64_t length = size(call.inputs[0]);
    with_keyed_reduction<std::plus>(call, [&](auto *keys, auto *out_keys, auto first, auto *out,
                                              auto combine) {
        const auto ends = oneapi::dpl::reduce_by_segment(par_unseq, keys, keys + length, first,
                                                         out_keys, out, std::equal_to<>(), combine);
        *begin<int64_t>(call.outputs[2]) = ends.first - out_keys;
    });
}

inline void scan_by_key(const seam_call &call) {
    const Fold fold(call, 1);
    with_keyed_scan<std::plus>(call, [&](auto keys, auto first, auto *out, auto combine) {
        const auto last_key = keys + fold.length;
        if (fold.exclusive) {
            oneapi::dpl::exclusive_scan_by_segment(par_unseq, keys, last_key, first, out,
                                                   fold.seed(out), std::equal_to<>(), combine);
        } else {
            oneapi::dpl::inclusive_scan_by_segment(par_unseq, keys, last_key, first, out,
                                                   std::equal_to<>(), combine);
        }
    });
}

} // namespace adapter
