/* The runtime calls that describe the device, and its memory, streams and events. */
#include "device.h"

#include <emulator/control.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <stdlib.h>
#include <string.h>

using namespace emulator;

struct CUevent_st {
    std::chrono::steady_clock::time_point time;
};

namespace {

constexpr size_t allocation_alignment = 256;
constexpr int fresh_memory_byte = 0xA5;
constexpr int max_multiprocessor_threads = 2048;
constexpr size_t max_multiprocessor_blocks = 32;

int multiprocessors = 4;
std::map<const void *, size_t> shared_limits;

cudaError_t check_device(int device) { return device ? raise(cudaErrorInvalidDevice) : fault(); }

} // namespace

size_t emulator::requested_shared_bytes(const void *kernel) {
    size_t limit = 0;
    for (const auto &[function, bytes] : shared_limits) {
        if (!kernel || function == kernel) limit = std::max(limit, bytes);
    }
    return limit;
}

void emulator_set_multiprocessors(int count) { multiprocessors = count; }

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) { return check_device(device); }
cudaError_t cudaDeviceSynchronize() { return fault(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
    *properties = {"CUDA emulator (CPU)",
                   /*totalGlobalMem=*/size_t(16) << 30,
                   default_shared_bytes,
                   max_shared_bytes,
                   /*sharedMemPerMultiprocessor=*/max_shared_bytes + 1024,
                   /*major=*/9,
                   /*minor=*/0,
                   warp_lanes,
                   multiprocessors,
                   /*l2CacheSize=*/1 << 20,
                   max_block_threads,
                   max_multiprocessor_threads,
                   {max_block_shape.x, max_block_shape.y, max_block_shape.z},
                   {max_grid_shape.x, max_grid_shape.y, max_grid_shape.z}};
    return check_device(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
    cudaDeviceProp all;
    if (const cudaError_t error = cudaGetDeviceProperties(&all, device)) return error;
    switch (attribute) {
    case cudaDevAttrMaxThreadsPerBlock: *value = all.maxThreadsPerBlock; break;
    case cudaDevAttrMaxGridDimX: *value = all.maxGridSize[0]; break;
    case cudaDevAttrMaxGridDimY: *value = all.maxGridSize[1]; break;
    case cudaDevAttrMaxGridDimZ: *value = all.maxGridSize[2]; break;
    case cudaDevAttrMaxSharedMemoryPerBlock: *value = all.sharedMemPerBlock; break;
    case cudaDevAttrWarpSize: *value = all.warpSize; break;
    case cudaDevAttrMultiProcessorCount: *value = all.multiProcessorCount; break;
    case cudaDevAttrL2CacheSize: *value = all.l2CacheSize; break;
    case cudaDevAttrMaxThreadsPerMultiProcessor: *value = all.maxThreadsPerMultiProcessor; break;
    case cudaDevAttrComputeCapabilityMajor: *value = all.major; break;
    case cudaDevAttrComputeCapabilityMinor: *value = all.minor; break;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        *value = all.sharedMemPerMultiprocessor;
        break;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: *value = all.sharedMemPerBlockOptin; break;
    default: return raise(cudaErrorInvalidValue);
    }
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return fault();
    if (value < 0 || size_t(value) > max_shared_bytes) return raise(cudaErrorInvalidValue);
    shared_limits[kernel] = value;
    return fault();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *, int threads,
                                                          size_t shared_bytes) {
    if (threads <= 0) return raise(cudaErrorInvalidValue);
    *blocks = std::min({max_multiprocessor_blocks, size_t(max_multiprocessor_threads / threads),
                        max_shared_bytes / std::max<size_t>(shared_bytes, 1)});
    return fault();
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (fault()) return fault();
    if (posix_memalign(memory, allocation_alignment, bytes))
        return raise(cudaErrorMemoryAllocation);
    return cudaMemset(*memory, fresh_memory_byte, bytes);
}

cudaError_t cudaFree(void *memory) {
    free(memory);
    return fault();
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
    if (bytes && !fault()) memmove(to, from, bytes);
    return fault();
}

cudaError_t cudaMemset(void *memory, int value, size_t bytes) {
    if (bytes && !fault()) memset(memory, value, bytes);
    return fault();
}

cudaError_t cudaMallocAsync(void **memory, size_t bytes, cudaStream_t) {
    return cudaMalloc(memory, bytes);
}

cudaError_t cudaFreeAsync(void *memory, cudaStream_t) { return cudaFree(memory); }

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t) {
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t) {
    return cudaMemset(memory, value, bytes);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = nullptr;
    return fault();
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
    return cudaStreamCreate(stream);
}

cudaError_t cudaStreamDestroy(cudaStream_t) { return fault(); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return fault(); }
cudaError_t cudaEventSynchronize(cudaEvent_t) { return fault(); }

cudaError_t cudaEventCreate(cudaEvent_t *event) {
    *event = new CUevent_st;
    return fault();
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    delete event;
    return fault();
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    event->time = std::chrono::steady_clock::now();
    return fault();
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t stop) {
    *milliseconds = std::chrono::duration<float, std::milli>(stop->time - start->time).count();
    return fault();
}
