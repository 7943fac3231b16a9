#pragma once

#include "common/limits.hpp"
#include "launch.hpp"

#include <cmath>
#include <cub/device/device_histogram.cuh>

#if CUB_VERSION < 200800
// Later releases know this themselves. Without it, f16 samples do not compile with f32 levels.
template <>
struct cuda::std::common_type<float, __half> {
    using type = float;
};
#endif

namespace adapter {

// CUB bins in the common type of sample and level. These levels make that exact for integers, and
// at least f32 for the rest.
template <class T>
using Level =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<sizeof(T) >= 4, int64_t, int32_t>,
                       std::conditional_t<sizeof(T) == 8, double, float>>;

// Whole limits, near enough together that their distance times the bins cannot overflow.
inline bool has_integer_levels(const seam_call &call) {
    const double most = std::ldexp(1.0, call.inputs[0].dtype.bits >= 32 ? 40 : 29);
    const auto fits = [most](double limit) {
        return limit == std::floor(limit) && std::abs(limit) <= most;
    };
    return fits(seam_real(&call, "min")) && fits(seam_real(&call, "max"));
}

inline Reason decline_histogram(const seam_call &call) {
    const DLTensor &samples = call.inputs[0];
    if (!NumbersAndHalf::have(samples)) return not_compiled;
    if (samples.ndim > 2) return "the library takes one range at a time";
    const bool none_outside = Types<uint8_t>::have(samples) && seam_real(&call, "min") <= 0 &&
                              seam_real(&call, "max") > UINT8_MAX;
    if (!none_outside && !(seam_is(&call, "outside", "drop") && seam_is(&call, "upper", "open"))) {
        return "the library drops samples outside [min, max)";
    }
    if (seam_is_integer(seam_type_of(&samples)) && !has_integer_levels(call)) {
        return "the adapter is compiled for whole limits on integers";
    }
    return unless_dense(samples);
}

template <class T, class L>
void count_evenly(Launch &launch, const seam_call &call) {
    ADAPTER_CUB(launch, DeviceHistogram::HistogramEven, begin<const T>(call.inputs[0]),
                begin<uint32_t>(call.outputs[0]), static_cast<int>(seam_int(&call, "bins")) + 1,
                static_cast<L>(seam_real(&call, "min")), static_cast<L>(seam_real(&call, "max")),
                static_cast<int>(count_of(call.inputs[0])));
}

inline void histogram(Launch &launch, const seam_call &call) {
    NumbersAndHalf::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        // Callers usually give levels of the samples' own type, which is other arithmetic.
        if constexpr (std::is_same_v<T, int16_t> || std::is_same_v<T, int32_t>) {
            if (holds_limits<T>(call)) return count_evenly<T, T>(launch, call);
        }
        count_evenly<T, Level<T>>(launch, call);
    });
}

} // namespace adapter
