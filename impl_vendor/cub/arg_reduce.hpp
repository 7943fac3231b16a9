#pragma once

#include "common/compare.hpp"
#include "launch.hpp"

#include <cub/device/device_reduce.cuh>

namespace adapter {

inline Reason decline_extremum(const seam_call &call) {
    return Numbers::have(call.inputs[0]) ? decline_arg_reduce(call) : not_compiled;
}

inline void arg_reduce(Launch &launch, const seam_call &call) {
    Numbers::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const T *first = begin<const T>(call.inputs[0]);
        T *best = begin<T>(call.outputs[0]);
        int64_t *index = begin<int64_t>(call.outputs[1]);
        if (seam_is(&call, "combine", "min")) {
            ADAPTER_CUB(launch, DeviceReduce::ArgMin, first, best, index, size(call.inputs[0]));
        } else {
            ADAPTER_CUB(launch, DeviceReduce::ArgMax, first, best, index, size(call.inputs[0]));
        }
    });
}

} // namespace adapter
