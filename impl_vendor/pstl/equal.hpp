#pragma once

#include "common/compare.hpp"
#include "policy.hpp"

namespace adapter {

inline void equal(const seam_call &call) {
    with_equal(call, [](auto... rest) { return std::equal(par_unseq, rest...); });
}

} // namespace adapter
