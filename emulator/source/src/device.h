/* The emulated device: its limits, which are those of compute capability 9.0, and its errors. */
#pragma once

#include <emulator/scheduler.h>

#pragma GCC visibility push(hidden)
namespace emulator {

constexpr unsigned warp_lanes = 32;
constexpr unsigned max_block_threads = 1024;
constexpr dim3 max_block_shape(1024, 1024, 64);
constexpr dim3 max_grid_shape(0x7FFFFFFF, 65535, 65535);
constexpr size_t default_shared_bytes = 48 << 10;
constexpr size_t max_shared_bytes = 227 << 10;

inline uint64_t volume(dim3 shape) { return uint64_t(shape.x) * shape.y * shape.z; }

/* The dynamic shared memory that was asked for `kernel`, or for any kernel if that is null; or 0.
 */
size_t requested_shared_bytes(const void *kernel);

/* Makes `error` the last error, and returns it. */
cudaError_t raise(cudaError_t error);

/* Raises `error`, whose string becomes "FILE:LINE: " and the text. */
__attribute__((format(printf, 3, 4))) void report(cudaError_t error, Site site, const char *format,
                                                  ...);

/* cudaErrorLaunchFailure from a kernel's fault until the device is reset, else cudaSuccess. */
cudaError_t fault();

const char *file_name(Site site);

} // namespace emulator
#pragma GCC visibility pop
