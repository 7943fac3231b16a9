#pragma once

#include "common/compare.hpp"

#include <algorithm>
#include <execution>

namespace adapter {

inline void equal(const seam_call &call) {
    with_equal(call, [](auto... rest) { return std::equal(std::execution::par_unseq, rest...); });
}

} // namespace adapter
