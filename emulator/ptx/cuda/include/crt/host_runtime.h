/* `seam nvcc` puts this folder first on the include path. nvcc's generated code includes the
 * toolkit's header of this name just before it registers a file's kernels, in the last step of a
 * compilation. By then nvcc has written the file's PTX, which is embedded here as text. */
#include_next <crt/host_runtime.h>

#if defined(__cudaRegisterBinary) && !defined(__CUDACC__) && !defined(SEAM_PTX_EMBEDDED)
#define SEAM_PTX_EMBEDDED
#pragma GCC system_header

#include <seam_runtime_names.h>

__asm__(".pushsection .rodata\n"
        "seam_ptx_text: .incbin \"" __BASE_FILE__ ".ptx\"\n"
        ".byte 0\n"
        ".popsection");

extern "C" {
extern const char seam_ptx_text[] __attribute__((visibility("hidden")));
__attribute__((visibility("default"))) void **
seam_cuda_register_module(const char *text, const char *file, void (*describe)(cudaDeviceProp *));
}

namespace {

int seam_attribute(cudaDeviceAttr which) {
    int value = 0;
    cudaDeviceGetAttribute(&value, which, 0);
    return value;
}

/* The fields that CUDA 13 has dropped. */
template <class Properties>
auto seam_describe_clocks(Properties *device, int) -> decltype(void(device->clockRate)) {
    device->clockRate = seam_attribute(cudaDevAttrClockRate);
    device->memoryClockRate = seam_attribute(cudaDevAttrMemoryClockRate);
    device->deviceOverlap = 1;
}

void seam_describe_clocks(cudaDeviceProp *, long) {}

/* cudaDeviceProp differs from one toolkit to the next. */
void seam_describe_device(cudaDeviceProp *device) {
    *device = cudaDeviceProp();
    __builtin_strcpy(device->name, "seam PTX emulator (no GPU)");
    size_t free_bytes = 0;
    cudaMemGetInfo(&free_bytes, &device->totalGlobalMem);
#define SEAM_FIELD(field, attribute) device->field = seam_attribute(cudaDevAttr##attribute)
    SEAM_FIELD(major, ComputeCapabilityMajor);
    SEAM_FIELD(minor, ComputeCapabilityMinor);
    SEAM_FIELD(multiProcessorCount, MultiProcessorCount);
    SEAM_FIELD(warpSize, WarpSize);
    SEAM_FIELD(maxThreadsPerBlock, MaxThreadsPerBlock);
    SEAM_FIELD(maxThreadsDim[0], MaxBlockDimX);
    SEAM_FIELD(maxThreadsDim[1], MaxBlockDimY);
    SEAM_FIELD(maxThreadsDim[2], MaxBlockDimZ);
    SEAM_FIELD(maxGridSize[0], MaxGridDimX);
    SEAM_FIELD(maxGridSize[1], MaxGridDimY);
    SEAM_FIELD(maxGridSize[2], MaxGridDimZ);
    SEAM_FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor);
    SEAM_FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor);
    SEAM_FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock);
    SEAM_FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin);
    SEAM_FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor);
    SEAM_FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock);
    SEAM_FIELD(regsPerBlock, MaxRegistersPerBlock);
    SEAM_FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor);
    SEAM_FIELD(totalConstMem, TotalConstantMemory);
    SEAM_FIELD(memPitch, MaxPitch);
    SEAM_FIELD(textureAlignment, TextureAlignment);
    SEAM_FIELD(l2CacheSize, L2CacheSize);
    SEAM_FIELD(memoryBusWidth, GlobalMemoryBusWidth);
    SEAM_FIELD(asyncEngineCount, AsyncEngineCount);
    SEAM_FIELD(concurrentKernels, ConcurrentKernels);
    SEAM_FIELD(canMapHostMemory, CanMapHostMemory);
    SEAM_FIELD(hostRegisterSupported, HostRegisterSupported);
    SEAM_FIELD(unifiedAddressing, UnifiedAddressing);
    SEAM_FIELD(managedMemory, ManagedMemory);
    SEAM_FIELD(concurrentManagedAccess, ConcurrentManagedAccess);
    SEAM_FIELD(cooperativeLaunch, CooperativeLaunch);
    SEAM_FIELD(streamPrioritiesSupported, StreamPrioritiesSupported);
    SEAM_FIELD(memoryPoolsSupported, MemoryPoolsSupported);
#undef SEAM_FIELD
    seam_describe_clocks(device, 0);
}

} // namespace

/* cli/nvcc/device_link.h says why a relocatable object has these two symbols. */
#if defined(__NV_MODULE_ID) && !defined(SEAM_PTX_LINKS_NOW)
#define SEAM_JOIN_EXPANDED(prefix, module) prefix##module
#define SEAM_JOIN(prefix, module) SEAM_JOIN_EXPANDED(prefix, module)
extern "C" {
extern void *SEAM_JOIN(seam_ptx_link_, __NV_MODULE_ID);
void *SEAM_JOIN(seam_ptx_object_, __NV_MODULE_ID) = &SEAM_JOIN(seam_ptx_link_, __NV_MODULE_ID);
}
#endif

/* With relocatable code too, each file registers by itself: the emulator links them. */
#undef __cudaRegisterBinary
#undef ____cudaRegisterLinkedBinary
#define __cudaRegisterBinary(register_entities)                                                    \
    ((void (*)(void **))(register_entities))(                                                      \
        seam_cuda_register_module(seam_ptx_text, __BASE_FILE__, seam_describe_device))
#define ____cudaRegisterLinkedBinary __cudaRegisterBinary

#endif
