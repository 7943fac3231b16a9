// Rounding a result to a floating type.
#pragma once

#include "format.cuh"

#include <cuda_bf16.h>

namespace impl {

template <class Element, class Real>
DEVICE Element narrowed(Real value) {
    if constexpr (std::is_same_v<Element, F16>) {
        return {__half_as_ushort(__float2half(value))};
    } else if constexpr (std::is_same_v<Element, BF16>) {
        return {__bfloat16_as_ushort(__float2bfloat16(value))};
    } else {
        return value;
    }
}

} // namespace impl
