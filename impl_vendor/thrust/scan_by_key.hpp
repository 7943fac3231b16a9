#pragma once

#include "common/fold.hpp"

#include <thrust/execution_policy.h>
#include <thrust/scan.h>

namespace adapter {

inline void scan_by_key(const seam_call &call) {
    const Fold fold(call, 1);
    with_keyed_scan<thrust::plus>(call, [&](auto keys, auto first, auto *out, auto combine) {
        const auto last_key = keys + fold.length;
        if (fold.exclusive) {
            thrust::exclusive_scan_by_key(thrust::device, keys, last_key, first, out,
                                          fold.seed(out), thrust::equal_to<>(), combine);
        } else {
            thrust::inclusive_scan_by_key(thrust::device, keys, last_key, first, out,
                                          thrust::equal_to<>(), combine);
        }
    });
}

} // namespace adapter
