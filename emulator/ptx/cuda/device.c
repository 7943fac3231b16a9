/* The one device, which has the limits of compute capability 8.0. */
#include "emulator/ptx/cuda/runtime.h"

enum { REPORTED_VERSION = 13000 };

static int attribute_value(enum cudaDeviceAttr which) {
    switch (which) {
    case cudaDevAttrComputeCapabilityMajor: return 8;
    case cudaDevAttrMultiProcessorCount: return settings.multiprocessors;
    case cudaDevAttrWarpSize: return WARP_SIZE;
    case cudaDevAttrMaxThreadsPerBlock:
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY: return MOST_BLOCK_THREADS;
    case cudaDevAttrMaxBlockDimZ: return MOST_BLOCK_DEPTH;
    case cudaDevAttrMaxPitch:
    case cudaDevAttrMaxGridDimX: return INT32_MAX;
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ: return MOST_GRID_HEIGHT;
    case cudaDevAttrMaxThreadsPerMultiProcessor: return MULTIPROCESSOR_THREADS;
    case cudaDevAttrMaxBlocksPerMultiprocessor: return MULTIPROCESSOR_BLOCKS;
    case cudaDevAttrMaxSharedMemoryPerBlock: return DEFAULT_SHARED_BYTES;
    case cudaDevAttrMaxSharedMemoryPerBlockOptin: return MOST_SHARED_BYTES;
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor: return MULTIPROCESSOR_SHARED_BYTES;
    case cudaDevAttrReservedSharedMemoryPerBlock:
        return MULTIPROCESSOR_SHARED_BYTES - MOST_SHARED_BYTES;
    case cudaDevAttrMaxRegistersPerBlock:
    case cudaDevAttrMaxRegistersPerMultiprocessor:
    case cudaDevAttrTotalConstantMemory: return 64 << 10;
    case cudaDevAttrTextureAlignment:
    case cudaDevAttrGlobalMemoryBusWidth: return 512;
    case cudaDevAttrL2CacheSize: return 4 << 20;
    case cudaDevAttrClockRate:
    case cudaDevAttrMemoryClockRate: return 1000000;
    case cudaDevAttrAsyncEngineCount:
    case cudaDevAttrGpuOverlap:
    case cudaDevAttrConcurrentKernels:
    case cudaDevAttrCanMapHostMemory:
    case cudaDevAttrHostRegisterSupported:
    case cudaDevAttrUnifiedAddressing:
    case cudaDevAttrManagedMemory:
    case cudaDevAttrConcurrentManagedAccess:
    case cudaDevAttrCooperativeLaunch:
    case cudaDevAttrStreamPrioritiesSupported:
    case cudaDevAttrMemoryPoolsSupported: return 1;
    default: return 0;
    }
}

static cudaError_t answer(int *place, int value) {
    if (place != NULL) *place = value;
    return finish(place != NULL ? cudaSuccess : cudaErrorInvalidValue);
}

RUNTIME(cudaDeviceGetAttribute, int *value, enum cudaDeviceAttr which, int device) {
    return device == 0 ? answer(value, attribute_value(which)) : finish(cudaErrorInvalidDevice);
}

RUNTIME(cudaGetDeviceCount, int *count) { return answer(count, 1); }
RUNTIME(cudaGetDevice, int *device) { return answer(device, 0); }
RUNTIME(cudaChooseDevice, int *device) { return answer(device, 0); }
RUNTIME(cudaStreamGetDevice, UNUSED cudaStream_t stream, int *device) { return answer(device, 0); }
RUNTIME(cudaSetDevice, int device) {
    return finish(device == 0 ? cudaSuccess : cudaErrorInvalidDevice);
}
RUNTIME(cudaInitDevice, int device) { return seam_cudaSetDevice(device); }
RUNTIME(cudaGetDeviceFlags, int *flags) { return answer(flags, cudaDeviceMapHost); }
RUNTIME(cudaDeviceCanAccessPeer, int *can) { return answer(can, 0); }
RUNTIME(cudaDriverGetVersion, int *version) { return answer(version, REPORTED_VERSION); }
RUNTIME(cudaRuntimeGetVersion, int *version) { return answer(version, REPORTED_VERSION); }

RUNTIME(cudaDeviceGetStreamPriorityRange, int *least, int *greatest) {
    if (least != NULL) *least = 0;
    if (greatest != NULL) *greatest = -5;
    return finish(cudaSuccess);
}

/* They are remembered, and not enforced. */
static size_t limits[] = {[cudaLimitStackSize] = 1024,
                          [cudaLimitPrintfFifoSize] = 1 << 20,
                          [cudaLimitMallocHeapSize] = 8 << 20,
                          [cudaLimitPersistingL2CacheSize] = 0};

RUNTIME(cudaDeviceSetLimit, enum cudaLimit which, size_t value) {
    if (which < G_N_ELEMENTS(limits)) limits[which] = value;
    return finish(which < G_N_ELEMENTS(limits) ? cudaSuccess : cudaErrorInvalidValue);
}

RUNTIME(cudaDeviceGetLimit, size_t *value, enum cudaLimit which) {
    if (which < G_N_ELEMENTS(limits)) *value = limits[which];
    return finish(which < G_N_ELEMENTS(limits) ? cudaSuccess : cudaErrorInvalidValue);
}

RUNTIME(cudaDeviceReset, void) {
    LOCKED;
    device_synchronize();
    memory_free_all();
    return finish(cudaSuccess);
}

RUNTIME(cudaDeviceGetDefaultMemPool, void **pool) {
    static char only_pool;
    *pool = &only_pool;
    return finish(cudaSuccess);
}

RUNTIME(cudaDeviceGetMemPool, void **pool) { return seam_cudaDeviceGetDefaultMemPool(pool); }
RUNTIME(cudaMemPoolCreate, void **pool) { return seam_cudaDeviceGetDefaultMemPool(pool); }
RUNTIME(cudaDeviceGetCacheConfig, int *preference) {
    return answer(preference, cudaFuncCachePreferNone);
}
RUNTIME(cudaThreadExit, void) { return seam_cudaDeviceReset(); }

/* Hints, which change no result. */
RUNTIME(cudaSetDeviceFlags, void) { return finish(cudaSuccess); }
RUNTIME(cudaDeviceSetCacheConfig, void) { return finish(cudaSuccess); }
RUNTIME(cudaDeviceSetSharedMemConfig, void) { return finish(cudaSuccess); }
RUNTIME(cudaFuncSetCacheConfig, void) { return finish(cudaSuccess); }
RUNTIME(cudaFuncSetSharedMemConfig, void) { return finish(cudaSuccess); }
RUNTIME(cudaMemAdvise, void) { return finish(cudaSuccess); }
RUNTIME(cudaMemPrefetchAsync, void) { return finish(cudaSuccess); }
RUNTIME(cudaMemPoolSetAttribute, void) { return finish(cudaSuccess); }
RUNTIME(cudaMemPoolDestroy, void) { return finish(cudaSuccess); }
RUNTIME(cudaDeviceSetMemPool, void) { return finish(cudaSuccess); }
RUNTIME(cudaCtxResetPersistingL2Cache, void) { return finish(cudaSuccess); }
RUNTIME(cudaMemPoolTrimTo, void) { return finish(cudaSuccess); }
RUNTIME(cudaStreamAttachMemAsync, void) { return finish(cudaSuccess); }
RUNTIME(cudaStreamSetAttribute, void) { return finish(cudaSuccess); }
RUNTIME(cudaProfilerStart, void) { return finish(cudaSuccess); }
RUNTIME(cudaProfilerStop, void) { return finish(cudaSuccess); }
