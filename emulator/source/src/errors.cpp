/* The last error, and the text that explains a refused or failed launch. */
#include "device.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

namespace emulator {
namespace {

cudaError_t last_error = cudaSuccess;
cudaError_t explained_error = cudaSuccess;
char explanation[400];
bool faulted = false;

struct ErrorText {
    cudaError_t error;
    const char *name, *text;
};

const ErrorText &text_of(cudaError_t error) {
    static const ErrorText texts[] = {
        {cudaErrorUnknown, "cudaErrorUnknown", "unknown error"},
        {cudaSuccess, "cudaSuccess", "no error"},
        {cudaErrorInvalidValue, "cudaErrorInvalidValue", "invalid argument"},
        {cudaErrorMemoryAllocation, "cudaErrorMemoryAllocation", "out of memory"},
        {cudaErrorInvalidConfiguration, "cudaErrorInvalidConfiguration", "invalid configuration"},
        {cudaErrorInvalidDevice, "cudaErrorInvalidDevice", "invalid device ordinal"},
        {cudaErrorLaunchFailure, "cudaErrorLaunchFailure", "launch failure"},
        {cudaErrorNotSupported, "cudaErrorNotSupported", "operation not supported"},
    };
    for (const ErrorText &row : texts) {
        if (row.error == error) return row;
    }
    return texts[0];
}

} // namespace

cudaError_t fault() { return faulted ? cudaErrorLaunchFailure : cudaSuccess; }

cudaError_t raise(cudaError_t error) {
    if (faulted) return fault();
    explained_error = cudaSuccess;
    return last_error = error;
}

const char *file_name(Site site) {
    const char *slash = strrchr(site.file, '/');
    return slash ? slash + 1 : site.file;
}

void report(cudaError_t error, Site site, const char *format, ...) {
    if (faulted) return;
    const int used =
        snprintf(explanation, sizeof explanation, "%.80s:%d: ", file_name(site), site.line);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(explanation + used, sizeof explanation - used, format, arguments);
    va_end(arguments);
    last_error = explained_error = error;
    faulted = error == cudaErrorLaunchFailure;
}

} // namespace emulator

using namespace emulator;

cudaError_t cudaPeekAtLastError() { return last_error; }

cudaError_t cudaGetLastError() {
    const cudaError_t error = last_error;
    last_error = fault();
    return error;
}

cudaError_t cudaDeviceReset() {
    faulted = false;
    return last_error = cudaSuccess;
}

const char *cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char *cudaGetErrorString(cudaError_t error) {
    return error != cudaSuccess && error == explained_error ? explanation : text_of(error).text;
}
