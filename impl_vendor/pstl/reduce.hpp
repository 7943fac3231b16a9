#pragma once

#include "common/fold.hpp"

#include <execution>
#include <numeric>

namespace adapter {

inline void reduce(const seam_call &call) {
    const Fold fold(call);
    fold.with<std::plus>([&](auto first, auto *out, auto combine) {
        const auto last = first + fold.length;
        *out = std::reduce(std::execution::par_unseq, first, last, fold.seed(out), combine);
    });
}

} // namespace adapter
