#pragma once

#include "common/compare.hpp"
#include "copy.hpp"

#include <thrust/execution_policy.h>
#include <thrust/sort.h>

namespace adapter {

using PairKeys = Types<int32_t, uint32_t, float>;
using PairValue = uint32_t;

inline Reason decline_sort_by_key(const seam_call &call) {
    const bool compiled = call.input_count == 1 || (PairKeys::have(call.inputs[0]) &&
                                                    Widths<PairValue>::have(call.inputs[1]));
    return compiled ? decline_sort(call) : not_compiled;
}

template <class T, class Order>
void sort_keys(const seam_call &call, Order order) {
    const DLTensor &keys = call.outputs[0];
    if (seam_int(&call, "stable") != 0) {
        thrust::stable_sort(thrust::device, begin<T>(keys), end<T>(keys), order);
    } else {
        thrust::sort(thrust::device, begin<T>(keys), end<T>(keys), order);
    }
}

template <class T, class Order>
void sort_pairs(const seam_call &call, Order order) {
    const DLTensor &keys = call.outputs[0];
    PairValue *values = begin<PairValue>(call.outputs[1]);
    if (seam_int(&call, "stable") != 0) {
        thrust::stable_sort_by_key(thrust::device, begin<T>(keys), end<T>(keys), values, order);
    } else {
        thrust::sort_by_key(thrust::device, begin<T>(keys), end<T>(keys), values, order);
    }
}

// Thrust sorts in place. Only its own less and greater reach its radix sort.
inline void sort(const seam_call &call) {
    for (int i = 0; i < call.input_count && !is_in_place(call); i++) {
        copy_tensor(call.inputs[i], call.outputs[i]);
    }
    const bool descending = seam_int(&call, "descending") != 0;
    if (call.input_count == 1) {
        Numbers::with(call.inputs[0], [&](auto zero) {
            using T = decltype(zero);
            descending ? sort_keys<T>(call, thrust::greater<T>())
                       : sort_keys<T>(call, thrust::less<T>());
        });
    } else {
        PairKeys::with(call.inputs[0], [&](auto zero) {
            using T = decltype(zero);
            descending ? sort_pairs<T>(call, thrust::greater<T>())
                       : sort_pairs<T>(call, thrust::less<T>());
        });
    }
}

} // namespace adapter
