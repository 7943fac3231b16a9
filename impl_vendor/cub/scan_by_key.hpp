#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_scan.cuh>

namespace adapter {

inline Reason decline_scan_by_key(const seam_call &call) {
    return Fold(call, 1).exclusive ? "the adapter is not compiled for ExclusiveScanByKey"
                                   : decline_keyed_scan(call);
}

inline void scan_by_key(Launch &launch, const seam_call &call) {
    with_keyed_scan<Plus>(call, [&](auto keys, auto first, auto *out, auto combine) {
        ADAPTER_CUB(launch, DeviceScan::InclusiveScanByKey, keys, first, out, combine,
                    count_of(call.inputs[0]), Equal());
    });
}

} // namespace adapter
