#pragma once

#include "common/compare.hpp"

#include <thrust/equal.h>
#include <thrust/execution_policy.h>

namespace adapter {

inline void equal(const seam_call &call) {
    with_equal(call, [](auto... arguments) { return thrust::equal(thrust::device, arguments...); });
}

} // namespace adapter
