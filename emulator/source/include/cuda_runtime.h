/* Stands in for the toolkit's header of this name. Like nvcc, the build includes it first. */
#pragma once

#include <cuda_runtime_api.h>

#ifdef __cplusplus

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline __attribute__((always_inline))
#define __noinline__ /* empty, because libstdc++ uses this name inside __attribute__ */
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ _Pragma("GCC error \"use SEAM_SHARED or SEAM_DYNAMIC_SHARED for __shared__\"")

#include <emulator/atomics.h>
#include <emulator/casts.h>
#include <emulator/intrinsics.h>
#include <emulator/launch.h>
#include <emulator/synchronization.h>

#include <utility> /* as the toolkit's header does */

/* Constant for any one thread, which lets the compiler keep them in registers. The scheduler writes
 * them under other names. */
#pragma GCC visibility push(hidden)
extern const uint3 threadIdx __asm__("emulator_thread_index");
extern const uint3 blockIdx __asm__("emulator_block_index");
extern const dim3 blockDim __asm__("emulator_block_shape");
extern const dim3 gridDim __asm__("emulator_grid_shape");
#pragma GCC visibility pop
constexpr int warpSize = 32;

template <class T>
cudaError_t cudaMalloc(T **memory, size_t bytes) {
    return cudaMalloc(reinterpret_cast<void **>(memory), bytes);
}

template <class T>
cudaError_t cudaMallocAsync(T **memory, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync(reinterpret_cast<void **>(memory), bytes, stream);
}

template <class... Parameters>
cudaError_t cudaFuncSetAttribute(void (*kernel)(Parameters...), cudaFuncAttribute name, int value) {
    return cudaFuncSetAttribute(reinterpret_cast<const void *>(kernel), name, value);
}

template <class... Parameters>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks,
                                                          void (*kernel)(Parameters...),
                                                          int threads, size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, reinterpret_cast<const void *>(kernel), threads, shared_bytes);
}

#endif
