#pragma once

#include "common/compare.hpp"

#include <thrust/execution_policy.h>
#include <thrust/extrema.h>

namespace adapter {

inline void arg_reduce(const seam_call &call) {
    with_arg_reduce(call, [](auto *first, auto *last, bool wants_minimum) {
        return wants_minimum ? thrust::min_element(thrust::device, first, last)
                             : thrust::max_element(thrust::device, first, last);
    });
}

} // namespace adapter
