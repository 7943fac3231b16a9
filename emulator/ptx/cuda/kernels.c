/* Launching kernels, and asking about them. */
#include "emulator/ptx/cuda/runtime.h"

typedef struct configuration {
    dim3 grid, block;
    size_t shared_bytes;
    cudaStream_t stream;
    host_site site;
} configuration;

typedef struct queued_launch {
    kernel *kernel;
    launch_shape shape;
    host_site site;
    uint8_t parameters[];
} queued_launch;

/* A launch's arguments may themselves call functions that launch. */
enum { MOST_NESTED_LAUNCHES = 32 };
static _Thread_local configuration configurations[MOST_NESTED_LAUNCHES];
static _Thread_local int configuration_count;
static _Thread_local host_site popped_site; /* of the <<<...>>> whose launch comes next */

RUNTIME(__cudaPushCallConfiguration, dim3 grid, dim3 size, size_t shared_bytes,
        cudaStream_t stream) {
    if (configuration_count == MOST_NESTED_LAUNCHES) return finish(cudaErrorInvalidConfiguration);
    configurations[configuration_count++] =
        (configuration){grid, size, shared_bytes, stream, host_site_here()};
    return cudaSuccess;
}

RUNTIME(__cudaPopCallConfiguration, dim3 *grid, dim3 *size, size_t *shared_bytes,
        cudaStream_t *stream) {
    if (configuration_count == 0) return finish(cudaErrorInvalidConfiguration);
    const configuration *last = &configurations[--configuration_count];
    *grid = last->grid, *size = last->block, *shared_bytes = last->shared_bytes,
    *stream = last->stream;
    popped_site = last->site;
    return cudaSuccess;
}

static kernel *find_kernel(const void *host_function) {
    function *entry = registered_function(host_function);
    GError *error = NULL;
    kernel *decoded = entry != NULL ? kernel_of(entry, &error) : NULL;
    if (error != NULL) session_report(error);
    return decoded;
}

static void run_launch(void *data) {
    queued_launch *queued = data;
    g_autoptr(GError) error = NULL;
    if (launch_run(queued->kernel, &queued->shape, queued->parameters, &error)) return;
    g_autoptr(GString) report = g_string_new(error->message);
    append_host_site(report, &queued->site, "it was launched here");
    session_report_text(error->code, report->str);
}

static void note_refusal(const kernel *decoded, const launch_shape *shape, const host_site *site,
                         const char *reason) {
    g_autofree char *name = name_of_function(decoded->function->name);
    g_autofree char *text = g_strdup_printf(
        "a GPU would refuse to launch %s with a grid of (%u,%u,%u) and blocks of (%u,%u,%u): %s",
        name, shape->grid[0], shape->grid[1], shape->grid[2], shape->block[0], shape->block[1],
        shape->block[2], reason);
    g_autoptr(GString) placed = g_string_new(NULL);
    session_note(append_host_site(placed, site, text) ? placed->str : text);
}

static cudaError_t enqueue_launch(const void *host_function, configuration wanted, void **arguments,
                                  bool is_cooperative) {
    static const cudaError_t errors[] = {[REFUSED_SHAPE] = cudaErrorInvalidConfiguration,
                                         [REFUSED_RESOURCES] = cudaErrorInvalidValue,
                                         [REFUSED_RESIDENCE] = cudaErrorCooperativeLaunchTooLarge};
    LOCKED;
    const bool has_chevrons = popped_site.returns[0] != NULL;
    wanted.site = has_chevrons ? popped_site : host_site_here();
    popped_site = (host_site){0};
    kernel *decoded = find_kernel(host_function);
    if (decoded == NULL) return finish(cudaErrorInvalidDeviceFunction);
    const launch_shape shape = {{wanted.grid.x, wanted.grid.y, wanted.grid.z},
                                {wanted.block.x, wanted.block.y, wanted.block.z},
                                wanted.shared_bytes,
                                is_cooperative};
    const char *reason;
    const refusal refused = launch_refusal(decoded, &shape, &reason);
    if (refused != NOT_REFUSED) {
        note_refusal(decoded, &shape, &wanted.site, reason);
        const bool is_empty = !wanted.grid.x || !wanted.grid.y || !wanted.grid.z;
        if (has_chevrons && !is_empty) session_refuse_launch();
        return finish(errors[refused]);
    }
    g_autofree uint8_t *parameters = launch_pack_parameters(decoded, arguments);
    queued_launch *queued = g_malloc(sizeof *queued + decoded->parameter_bytes);
    queued->kernel = decoded, queued->shape = shape, queued->site = wanted.site;
    memcpy(queued->parameters, parameters, decoded->parameter_bytes);
    stream_enqueue(wanted.stream, run_launch, queued);
    return finish(cudaSuccess);
}

RUNTIME(cudaLaunchKernel, const void *host_function, dim3 grid, dim3 size, void **arguments,
        size_t shared_bytes, cudaStream_t stream) {
    return enqueue_launch(host_function, (configuration){grid, size, shared_bytes, stream},
                          arguments, false);
}

RUNTIME(cudaLaunchCooperativeKernel, const void *host_function, dim3 grid, dim3 size,
        void **arguments, size_t shared_bytes, cudaStream_t stream) {
    return enqueue_launch(host_function, (configuration){grid, size, shared_bytes, stream},
                          arguments, true);
}

/* CUDA 13 launches by a handle, which here is the host's function itself. */
RUNTIME(__cudaGetKernel, const void **handle, const void *host_function) {
    *handle = host_function;
    return cudaSuccess;
}

RUNTIME(cudaGetKernel, const void **handle, const void *host_function) {
    return seam___cudaGetKernel(handle, host_function);
}

RUNTIME(__cudaLaunchKernel, const void *handle, dim3 grid, dim3 size, void **arguments,
        size_t shared_bytes, cudaStream_t stream) {
    return seam_cudaLaunchKernel(handle, grid, size, arguments, shared_bytes, stream);
}

RUNTIME(cudaLaunchKernelExC, const cudaLaunchConfig_t *wanted, const void *host_function,
        void **arguments) {
    bool is_cooperative = false;
    for (const cudaLaunchAttribute *each = wanted->attrs; each < wanted->attrs + wanted->numAttrs;
         each++) {
        if (each->id == cudaLaunchAttributeCooperative) is_cooperative = each->val.cooperative;
        if (each->id == cudaLaunchAttributeClusterDimension) return finish(cudaErrorNotSupported);
    }
    const configuration plain = {wanted->gridDim, wanted->blockDim, wanted->dynamicSmemBytes,
                                 wanted->stream};
    return enqueue_launch(host_function, plain, arguments, is_cooperative);
}

static uint32_t most_threads(const function *entry) {
    return entry->max_threads != 0 ? MIN(entry->max_threads, MOST_BLOCK_THREADS)
                                   : MOST_BLOCK_THREADS;
}

/* Only the fields that every toolkit has. Registers are the assembler's affair, so 32 is a guess.
 */
RUNTIME(cudaFuncGetAttributes, struct cudaFuncAttributes *facts, const void *host_function) {
    LOCKED;
    const kernel *decoded = find_kernel(host_function);
    if (decoded == NULL) return finish(cudaErrorInvalidDeviceFunction);
    const function *entry = decoded->function;
    memset(facts, 0, offsetof(struct cudaFuncAttributes, preferredShmemCarveout) + sizeof(int));
    facts->sharedSizeBytes = decoded->static_shared_bytes;
    facts->localSizeBytes = decoded->local_bytes;
    facts->maxThreadsPerBlock = (int)most_threads(entry);
    facts->numRegs = 32;
    facts->ptxVersion = facts->binaryVersion = entry->module->target;
    facts->maxDynamicSharedSizeBytes =
        entry->shared_limit != 0 ? (int)entry->shared_limit
                                 : DEFAULT_SHARED_BYTES - (int)decoded->static_shared_bytes;
    return finish(cudaSuccess);
}

RUNTIME(cudaFuncSetAttribute, const void *host_function, enum cudaFuncAttribute which, int value) {
    LOCKED;
    const kernel *decoded = find_kernel(host_function);
    if (decoded == NULL) return finish(cudaErrorInvalidDeviceFunction);
    if (which != cudaFuncAttributeMaxDynamicSharedMemorySize) return finish(cudaSuccess);
    if (value < 0 || value + decoded->static_shared_bytes > MOST_SHARED_BYTES)
        return finish(cudaErrorInvalidValue);
    registered_function(host_function)->shared_limit = value;
    return finish(cudaSuccess);
}

RUNTIME(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *count, const void *host_function,
        int threads, size_t shared_bytes) {
    LOCKED;
    const kernel *decoded = find_kernel(host_function);
    if (decoded == NULL) return finish(cudaErrorInvalidDeviceFunction);
    *count = (int)blocks_per_multiprocessor(threads, shared_bytes + decoded->static_shared_bytes);
    return finish(cudaSuccess);
}

RUNTIME(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *count,
        const void *host_function, int threads, size_t shared_bytes) {
    return seam_cudaOccupancyMaxActiveBlocksPerMultiprocessor(count, host_function, threads,
                                                              shared_bytes);
}
