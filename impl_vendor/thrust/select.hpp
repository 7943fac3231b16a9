#pragma once

#include "common/operation.hpp"
#include "common/types.hpp"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/remove.h>

namespace adapter {

inline Reason decline_select(const seam_call &call) {
    return Words::have(call.inputs[0]) ? unless_all_dense(call) : not_compiled;
}

struct FlagIs {
    bool wanted;
    ADAPTER_ANYWHERE bool operator()(uint8_t flag) const { return (flag != 0) == wanted; }
};

inline void select(const seam_call &call) {
    const DLTensor &values = call.inputs[0];
    const uint8_t *flags = begin<const uint8_t>(call.inputs[1]);
    Words::with(values, [&](auto word) {
        using T = decltype(word);
        T *out = begin<T>(call.outputs[0]);
        const T *last =
            is_in_place(call)
                ? thrust::remove_if(thrust::device, out, out + size(values), flags, FlagIs{false})
                : thrust::copy_if(thrust::device, begin<T>(values), end<T>(values), flags, out,
                                  FlagIs{true});
        put(begin<int64_t>(call.outputs[1]), last - out);
    });
}

} // namespace adapter
