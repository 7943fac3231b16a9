#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_segmented_reduce.cuh>

namespace adapter {

// Each segment takes a block of its own, and the emulator runs only thousands of those a second.
inline Reason unless_few_segments(const seam_call &call) {
    constexpr int64_t most = 128;
    const bool are_many =
        strcmp(call.op, "segmented_reduce") == 0 && size(call.inputs[1]) - 1 > most;
    return are_many ? "too many segments for the emulator" : accepted;
}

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
