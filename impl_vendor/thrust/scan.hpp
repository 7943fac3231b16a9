#pragma once

#include "common/fold.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/version.h>

namespace adapter {

inline Reason decline_scan(const seam_call &call) {
    const Fold fold(call);
    if (THRUST_VERSION < 200800 && fold.has_init && !fold.exclusive) {
        return "the adapter gives an inclusive scan an initial value from Thrust 2.8 on";
    }
    return fold.decline();
}

inline void scan(const seam_call &call) {
    const Fold fold(call);
    fold.with<thrust::plus>([&](auto first, auto *out, auto combine) {
        const auto last = first + fold.length;
        if (fold.exclusive) {
            thrust::exclusive_scan(thrust::device, first, last, out, fold.seed(out), combine);
#if THRUST_VERSION >= 200800
        } else if (fold.has_init) {
            thrust::inclusive_scan(thrust::device, first, last, out, fold.seed(out), combine);
#endif
        } else {
            thrust::inclusive_scan(thrust::device, first, last, out, combine);
        }
    });
}

} // namespace adapter
