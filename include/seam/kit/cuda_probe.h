/* Finds whether a GPU and its driver can load a plug-in's kernels, by loading an empty kernel that
 * is compiled beside them. Part of <seam/kit/cuda.h>. */
#ifndef SEAM_KIT_CUDA_PROBE_H
#define SEAM_KIT_CUDA_PROBE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Weak, so that the plug-in's table may be in a C or C++ file: any .cu file that includes the kit
 * supplies the kernel, and without one there is nothing to try. */
__attribute__((weak, visibility("hidden"))) const void *seam_cuda_probe_address(void);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
static __global__ void seam_cuda_probe_kernel() {}
const void *seam_cuda_probe_address(void) { return (const void *)seam_cuda_probe_kernel; }
#endif

static inline cudaError_t seam_cuda_load_probe(void) {
    const void *(*const address)(void) = seam_cuda_probe_address;
    struct cudaFuncAttributes attributes;
    return address ? cudaFuncGetAttributes(&attributes, address()) : cudaSuccess;
}

/* Whether `error` means code for other GPUs, or PTX that this driver cannot compile. PTX that is
 * malformed is not among them: that is the plug-in's fault. */
static inline bool seam_cuda_is_load_error(cudaError_t error) {
    return error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidDeviceFunction ||
           error == cudaErrorInvalidKernelImage || error == cudaErrorUnsupportedPtxVersion ||
           error == cudaErrorJitCompilerNotFound || error == cudaErrorJitCompilationDisabled;
}

#endif
