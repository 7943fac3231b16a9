#pragma once

#include "common/fold.hpp"
#include "policy.hpp"

namespace adapter {

inline Reason decline_scan(const seam_call &call) { return Fold(call).decline(); }

inline void scan(const seam_call &call) {
    const Fold fold(call);
    fold.with<std::plus>([&](auto first, auto *out, auto combine) {
        const auto last = first + fold.length;
        if (fold.exclusive) {
            std::exclusive_scan(par_unseq, first, last, out, fold.seed(out), combine);
        } else if (fold.has_init) {
            std::inclusive_scan(par_unseq, first, last, out, combine, fold.seed(out));
        } else {
            std::inclusive_scan(par_unseq, first, last, out, combine);
        }
    });
}

} // namespace adapter
