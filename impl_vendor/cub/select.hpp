#pragma once

#include "launch.hpp"

#include <cub/device/device_select.cuh>

namespace adapter {

inline Reason decline_select(const seam_call &call) {
    if (is_in_place(call)) return "the adapter is not compiled for selection in place";
    return Words::have(call.inputs[0]) ? unless_all_dense(call) : not_compiled;
}

inline void select(Launch &launch, const seam_call &call) {
    const DLTensor &values = call.inputs[0];
    Words::with(values, [&](auto word) {
        using T = decltype(word);
        ADAPTER_CUB(launch, DeviceSelect::Flagged, begin<const T>(values),
                    begin<const uint8_t>(call.inputs[1]), begin<T>(call.outputs[0]),
                    begin<int64_t>(call.outputs[1]), size(values));
    });
}

} // namespace adapter
