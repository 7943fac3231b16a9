/* The CUDA runtime that `seam nvcc` links in place of NVIDIA's, written from its public headers.
 * Only types that all toolkits lay out alike are used here; include/crt/host_runtime.h, which is
 * compiled with the user's toolkit, has the rest. */
#ifndef SEAM_PTX_RUNTIME_H
#define SEAM_PTX_RUNTIME_H

#include "emulator/ptx/api/session.h"
#include "emulator/ptx/machine/machine.h"

#include <driver_types.h>
#include <vector_types.h>

#define EXPORTED __attribute__((visibility("default")))

/* Defines seam_NAME. The build collects these lines, and makes NAME lead there. */
#define RUNTIME(name, ...) RUNTIME_RETURNING(name, cudaError_t, __VA_ARGS__)
#define RUNTIME_RETURNING(name, type, ...)                                                         \
    EXPORTED type seam_##name(__VA_ARGS__);                                                        \
    type seam_##name(__VA_ARGS__)

#define UNUSED G_GNUC_UNUSED

/* errors.c: what a call returns. It records any error for cudaGetLastError, and gives one in any
 * case while a report waits to be taken. */
cudaError_t finish(cudaError_t error);

/* modules.c: what a pointer in the host's code stands for, or NULL. */
function *registered_function(const void *host_function);
region *registered_variable(const void *host_variable);

/* streams.c: runs `work` on `data` in the stream's order, now or later, and then frees `data`. */
void stream_enqueue(cudaStream_t handle, void (*work)(void *data), void *data);
void stream_synchronize(cudaStream_t handle);
void device_synchronize(void);

/* copies.c: reports a mistake in a call that the host made. Takes `text`. */
void report_host_call(const host_site *site, const region *concerned, char *text);

/* allocations.c: reports any unset result that the host could read without a copy. */
void check_visible_results(void);

#endif
