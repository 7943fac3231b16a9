#pragma once

#include "common/fold.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

namespace adapter {

inline void reduce_by_key(const seam_call &call) {
    const int64_t length = size(call.inputs[0]);
    with_keyed_reduction<thrust::plus>(
        call, [&](auto *keys, auto *out_keys, auto first, auto *out, auto combine) {
            const auto ends = thrust::reduce_by_key(thrust::device, keys, keys + length, first,
                                                    out_keys, out, thrust::equal_to<>(), combine);
            put(begin<int64_t>(call.outputs[2]), ends.first - out_keys);
        });
}

} // namespace adapter
