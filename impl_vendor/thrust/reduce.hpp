#pragma once

#include "common/fold.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>

namespace adapter {

inline void reduce(const seam_call &call) {
    const Fold fold(call);
    fold.with<thrust::plus>([&](auto first, auto *out, auto combine) {
        put(out,
            thrust::reduce(thrust::device, first, first + fold.length, fold.seed(out), combine));
    });
}

} // namespace adapter
