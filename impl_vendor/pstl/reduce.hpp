#pragma once

#include "common/fold.hpp"
#include "policy.hpp"

namespace adapter {

inline void reduce(const seam_call &call) {
    const Fold fold(call);
    fold.with<std::plus>([&](auto first, auto *out, auto combine) {
        const auto last = first + fold.length;
        *out = std::reduce(par_unseq, first, last, fold.seed(out), combine);
    });
}

} // namespace adapter
