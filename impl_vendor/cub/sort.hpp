#pragma once

#include "launch.hpp"

#include <cub/device/device_radix_sort.cuh>

namespace adapter {

using DescendingKey = float;
using PairWord = uint32_t;

inline Reason decline_radix_sort(const seam_call &call) {
    const DLTensor &keys = call.inputs[0];
    if (is_in_place(call)) return "the ranges of DeviceRadixSort may not overlap";
    if (seam_is(&call, "nan", "greatest") || seam_is(&call, "zeros", "signed")) {
        return "the library sorts NaN by its sign, and the zeros as equal";
    }
    bool compiled = NumbersAndHalf::have(keys);
    if (seam_int(&call, "descending") != 0) compiled = Types<DescendingKey>::have(keys);
    if (call.input_count > 1) {
        compiled =
            compiled && Types<PairWord>::have(keys) && Widths<PairWord>::have(call.inputs[1]);
    }
    if (!compiled) return not_compiled;
    const Reason reason = unless_one_line(keys, keys.ndim - 1);
    return reason != accepted ? reason : unless_all_dense(call);
}

inline void sort(Launch &launch, const seam_call &call) {
    const DLTensor &in = call.inputs[0];
    const DLTensor &out = call.outputs[0];
    const int bits = in.dtype.bits;
    if (call.input_count > 1) {
        ADAPTER_CUB(launch, DeviceRadixSort::SortPairs, begin<const PairWord>(in),
                    begin<PairWord>(out), begin<const PairWord>(call.inputs[1]),
                    begin<PairWord>(call.outputs[1]), count_of(in), 0, bits);
    } else if (seam_int(&call, "descending") != 0) {
        ADAPTER_CUB(launch, DeviceRadixSort::SortKeysDescending, begin<const DescendingKey>(in),
                    begin<DescendingKey>(out), count_of(in), 0, bits);
    } else {
        NumbersAndHalf::with(in, [&](auto zero) {
            using T = decltype(zero);
            ADAPTER_CUB(launch, DeviceRadixSort::SortKeys, begin<const T>(in), begin<T>(out),
                        count_of(in), 0, bits);
        });
    }
}

} // namespace adapter
