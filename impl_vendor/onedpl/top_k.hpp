#pragma once

#include "common/operation.hpp"
#include "common/types.hpp"
#include "pstl/policy.hpp"

#include <oneapi/dpl/iterator>

namespace adapter {

using RankedTypes = Types<int32_t, float>;

inline Reason decline_top_k(const seam_call &call) {
    const DLTensor &values = call.inputs[0];
    if (!RankedTypes::have(values)) return not_compiled;
    if (!seam_is(&call, "ties", "any")) return "the library's partial sort is not stable";
    if (!seam_is(&call, "nan", "none")) return "the library leaves the order of NaN undefined";
    const Reason reason = unless_one_line(values, static_cast<int>(seam_int(&call, "axis")));
    return reason != accepted ? reason : unless_dense(values);
}

inline void top_k(const seam_call &call) {
    namespace dpl = oneapi::dpl;
    const bool wants_greatest = seam_is(&call, "combine", "max");
    RankedTypes::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const auto first =
            dpl::make_zip_iterator(begin<T>(call.inputs[0]), dpl::counting_iterator<int64_t>(0));
        const auto out =
            dpl::make_zip_iterator(begin<T>(call.outputs[0]), begin<int64_t>(call.outputs[1]));
        const auto order = [wants_greatest](const auto &a, const auto &b) {
            const T left = std::get<0>(a), right = std::get<0>(b);
            return wants_greatest ? right < left : left < right;
        };
        dpl::partial_sort_copy(par_unseq, first, first + size(call.inputs[0]), out,
                               out + seam_int(&call, "k"), order);
    });
}

} // namespace adapter
