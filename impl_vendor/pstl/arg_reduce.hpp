#pragma once

#include "common/compare.hpp"
#include "policy.hpp"

namespace adapter {

inline void arg_reduce(const seam_call &call) {
    with_arg_reduce(call, [](auto *first, auto *last, bool wants_minimum) {
        return wants_minimum ? std::min_element(par_unseq, first, last)
                             : std::max_element(par_unseq, first, last);
    });
}

} // namespace adapter
