#pragma once

#include "common/compare.hpp"
#include "launch.hpp"

#include <cub/device/device_reduce.cuh>

namespace adapter {

inline Reason decline_extremum(const seam_call &call) {
    return Numbers::have(call.inputs[0]) ? decline_arg_reduce(call) : not_compiled;
}

#if CUB_VERSION >= 200800
#define ADAPTER_EXTREMUM_OUTPUTS(best, index) best, index
#else
// Before 2.8 the result is one pair. This output iterator stores its two halves apart.
template <class T>
struct SplitPair {
    using iterator_category = std::random_access_iterator_tag;
    using difference_type = std::ptrdiff_t;
    using value_type = cub::KeyValuePair<int, T>;
    using reference = SplitPair;
    using pointer = void;

    T *best;
    int64_t *index;

    __device__ SplitPair operator*() const { return *this; }
    __device__ void operator=(const value_type &pair) const {
        *best = pair.value;
        *index = pair.key;
    }
};
#define ADAPTER_EXTREMUM_OUTPUTS(best, index) (SplitPair<T>{best, index})
#endif

inline void arg_reduce(Launch &launch, const seam_call &call) {
    Numbers::with(call.inputs[0], [&](auto zero) {
        using T = decltype(zero);
        const T *first = begin<const T>(call.inputs[0]);
        T *best = begin<T>(call.outputs[0]);
        int64_t *index = begin<int64_t>(call.outputs[1]);
        if (seam_is(&call, "combine", "min")) {
            ADAPTER_CUB(launch, DeviceReduce::ArgMin, first, ADAPTER_EXTREMUM_OUTPUTS(best, index),
                        size(call.inputs[0]));
        } else {
            ADAPTER_CUB(launch, DeviceReduce::ArgMax, first, ADAPTER_EXTREMUM_OUTPUTS(best, index),
                        size(call.inputs[0]));
        }
    });
}

} // namespace adapter
