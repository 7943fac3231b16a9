#pragma once

#include "common/fold.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

namespace adapter {

inline Reason decline_scan(const seam_call &call) { return Fold(call).decline(); }

inline void scan(const seam_call &call) {
    const Fold fold(call);
    fold.with<thrust::plus>([&](auto first, auto *out, auto combine) {
        const auto last = first + fold.length;
        if (fold.exclusive) {
            thrust::exclusive_scan(thrust::device, first, last, out, fold.seed(out), combine);
        } else if (fold.has_init) {
            thrust::inclusive_scan(thrust::device, first, last, out, fold.seed(out), combine);
        } else {
            thrust::inclusive_scan(thrust::device, first, last, out, combine);
        }
    });
}

} // namespace adapter
