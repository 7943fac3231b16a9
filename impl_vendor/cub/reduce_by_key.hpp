#pragma once

#include "common/fold.hpp"
#include "launch.hpp"

#include <cub/device/device_reduce.cuh>

namespace adapter {

inline Reason decline_reduce_by_key(const seam_call &call) {
    return call.inputs[0].dtype.bits == 32 ? decline_keyed_reduction(call) : not_compiled;
}

inline void reduce_by_key(Launch &launch, const seam_call &call) {
    with_keyed_reduction<Plus, Widths<uint32_t>>(
        call, [&](auto *keys, auto *out_keys, auto first, auto *out, auto combine) {
            ADAPTER_CUB(launch, DeviceReduce::ReduceByKey, keys, out_keys, first, out,
                        begin<int64_t>(call.outputs[2]), combine, count_of(call.inputs[0]));
        });
}

} // namespace adapter
