#pragma once

#include "ranges.hpp"

#include <boost/compute/algorithm/copy.hpp>

namespace adapter {

inline void copy_tensor(Ranges &ranges, const DLTensor &from, const DLTensor &to) {
    const auto first = ranges.input<uint8_t>(from);
    compute::copy(first, first + Ranges::bytes(from), ranges.output<uint8_t>(to), ranges.queue);
}

inline void copy(Ranges &ranges, const seam_call &call) {
    copy_tensor(ranges, call.inputs[0], call.outputs[0]);
}

} // namespace adapter
