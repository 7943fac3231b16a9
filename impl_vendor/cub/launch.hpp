#pragma once

#include "common/operation.hpp"
#include "common/types.hpp"

#include <cub/thread/thread_operators.cuh>
#include <cub/version.cuh>
#include <cuda_runtime.h>

namespace adapter {

using NumbersAndHalf =
    Types<int8_t, uint8_t, int16_t, int32_t, uint32_t, int64_t, __half, float, double>;

// CUB's tuned paths are chosen by the operator's type, which changed in 2.8.
#if CUB_VERSION >= 200800
template <class T>
using Plus = cuda::std::plus<T>;
using Equal = cuda::std::equal_to<>;
#else
template <class T>
using Plus = cub::Sum;
using Equal = cub::Equality;
#endif

// Every CUB call is made twice: with no scratch memory, to learn its size, and then to run.
struct Launch {
    void *scratch = nullptr;
    size_t scratch_bytes = 0;
    cudaStream_t stream = nullptr;
    cudaError_t error = cudaSuccess;
};

// Calls cub::ALGORITHM with `launch` supplying its first two arguments and its last.
#define ADAPTER_CUB(launch, ALGORITHM, ...)                                                        \
    ((launch).error =                                                                              \
         cub::ALGORITHM((launch).scratch, (launch).scratch_bytes, __VA_ARGS__, (launch).stream))

// With 32-bit counts CUB takes its fastest paths, and one width halves the time to compile.
inline uint32_t count_of(const DLTensor &tensor) { return static_cast<uint32_t>(size(tensor)); }

inline Reason unless_count_fits(const DLTensor &tensor) {
    return size(tensor) <= INT32_MAX ? accepted : "the adapter is compiled for 32-bit counts";
}

} // namespace adapter
