#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_reduce.cuh>

namespace adapter {

inline void reduce(Launch &launch, const seam_call &call) {
    const Fold fold(call);
    fold.with<Plus>([&](auto first, auto *out, auto combine) {
        ADAPTER_CUB(launch, DeviceReduce::Reduce, first, out, count_of(fold.values), combine,
                    fold.seed(out));
    });
}

} // namespace adapter
