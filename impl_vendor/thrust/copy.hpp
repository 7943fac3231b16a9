#pragma once

#include "common/types.hpp"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>

namespace adapter {

inline void copy_tensor(const DLTensor &from, const DLTensor &to) {
    Words::with(from, [&](auto word) {
        using T = decltype(word);
        thrust::copy(thrust::device, begin<const T>(from), end<const T>(from), begin<T>(to));
    });
}

inline void copy(const seam_call &call) { copy_tensor(call.inputs[0], call.outputs[0]); }

} // namespace adapter
