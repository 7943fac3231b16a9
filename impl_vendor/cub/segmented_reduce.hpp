#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_segmented_reduce.cuh>

namespace adapter {

inline void segmented_reduce(Launch &launch, const seam_call &call) {
    const Fold fold(call);
    const auto offsets = loaded<int32_t>(call.inputs[1], 0);
    const int segments = static_cast<int>(size(call.inputs[1]) - 1);
    fold.with<Plus>([&](auto first, auto *out, auto combine) {
        ADAPTER_CUB(launch, DeviceSegmentedReduce::Reduce, first, out, segments, offsets,
                    offsets + 1, combine, fold.seed(out));
    });
}

} // namespace adapter
