#pragma once

#include "common/types.hpp"
#include "policy.hpp"

namespace adapter {

inline void copy(const seam_call &call) {
    const DLTensor &from = call.inputs[0];
    const auto *bytes = begin<const uint8_t>(from);
    std::copy_n(par_unseq, bytes, size(from) * (from.dtype.bits / 8),
                begin<uint8_t>(call.outputs[0]));
}

} // namespace adapter
