#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_scan.cuh>

namespace adapter {

inline Reason decline_scan(const seam_call &call) {
    const Fold fold(call);
    return fold.has_init && !fold.exclusive ? "the adapter is not compiled for InclusiveScanInit"
                                            : fold.decline();
}

inline void scan(Launch &launch, const seam_call &call) {
    const Fold fold(call);
    const uint32_t count = count_of(fold.values);
    fold.with<Plus>([&](auto first, auto *out, auto combine) {
        if (fold.exclusive) {
            ADAPTER_CUB(launch, DeviceScan::ExclusiveScan, first, out, combine, fold.seed(out),
                        count);
        } else {
            ADAPTER_CUB(launch, DeviceScan::InclusiveScan, first, out, combine, count);
        }
    });
}

} // namespace adapter
