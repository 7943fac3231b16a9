#include "emulator/ptx/cuda/runtime.h"

static _Thread_local cudaError_t last_error;

cudaError_t finish(cudaError_t error) {
    if (session_has_report()) error = cudaErrorLaunchFailure;
    if (error != cudaSuccess) last_error = error;
    return error;
}

RUNTIME(cudaPeekAtLastError, void) {
    session_heed_errors();
    return last_error;
}

RUNTIME(cudaGetLastError, void) {
    const cudaError_t error = seam_cudaPeekAtLastError();
    last_error = cudaSuccess;
    return error;
}

typedef struct error_text {
    cudaError_t error;
    const char *name, *meaning;
} error_text;

static const error_text *text_of(cudaError_t error) {
#define ROW(name, meaning)                                                                         \
    { name, #name, meaning }
    static const error_text texts[] = {
        ROW(cudaSuccess, "no error"),
        ROW(cudaErrorInvalidValue, "invalid argument"),
        ROW(cudaErrorMemoryAllocation, "out of memory"),
        ROW(cudaErrorInvalidConfiguration, "invalid configuration argument"),
        ROW(cudaErrorInvalidPitchValue, "invalid pitch argument"),
        ROW(cudaErrorInvalidSymbol, "invalid device symbol"),
        ROW(cudaErrorInvalidDeviceFunction, "invalid device function"),
        ROW(cudaErrorInvalidDevice, "invalid device ordinal"),
        ROW(cudaErrorInvalidResourceHandle, "invalid resource handle"),
        ROW(cudaErrorNotReady, "device not ready"),
        ROW(cudaErrorHostMemoryAlreadyRegistered, "the memory is registered already"),
        ROW(cudaErrorHostMemoryNotRegistered, "the memory is not registered"),
        ROW(cudaErrorLaunchFailure, "the emulator has stopped a kernel"),
        ROW(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
        ROW(cudaErrorNotSupported, "operation not supported"),
        ROW(cudaErrorUnknown, "unknown error"),
    };
    size_t i = 0;
    while (i + 1 < G_N_ELEMENTS(texts) && texts[i].error != error) i++;
    return &texts[i];
}

RUNTIME_RETURNING(cudaGetErrorName, const char *, cudaError_t error) {
    return text_of(error)->name;
}
RUNTIME_RETURNING(cudaGetErrorString, const char *, cudaError_t error) {
    return text_of(error)->meaning;
}
