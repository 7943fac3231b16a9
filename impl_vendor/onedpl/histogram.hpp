#pragma once

#include "common/limits.hpp"
#include "common/operation.hpp"
#include "common/types.hpp"
#include "pstl/policy.hpp"

namespace adapter {

inline Reason decline_histogram(const seam_call &call) {
    const DLTensor &samples = call.inputs[0];
    if (!Numbers::have(samples)) return not_compiled;
    if (samples.ndim > 2) return "the library takes one range at a time";
    if (!seam_is(&call, "outside", "drop") || !seam_is(&call, "upper", "open")) {
        return "the library drops samples outside [min, max)";
    }
    bool fits = false;
    Numbers::with(samples, [&](auto zero) { fits = holds_limits<decltype(zero)>(call); });
    return fits ? unless_dense(samples) : "the adapter passes the limits in the samples' type";
}

inline void histogram(const seam_call &call) {
    const DLTensor &samples = call.inputs[0];
    Numbers::with(samples, [&](auto zero) {
        using T = decltype(zero);
        oneapi::dpl::histogram(par_unseq, begin<const T>(samples), end<const T>(samples),
                               seam_int(&call, "bins"), static_cast<T>(seam_real(&call, "min")),
                               static_cast<T>(seam_real(&call, "max")),
                               begin<uint32_t>(call.outputs[0]));
    });
}

} // namespace adapter
