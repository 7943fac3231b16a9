/* Allocating and freeing memory of every kind. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/cuda/runtime.h"

enum { PITCH_ALIGNMENT = 512 };

static cudaError_t allocate(void **pointer, size_t size, region_kind kind) {
    LOCKED;
    if (pointer == NULL) return finish(cudaErrorInvalidValue);
    *pointer = NULL;
    if (size == 0) return finish(cudaSuccess);
    region *made = memory_allocate(size, kind, CONTENTS_UNSET);
    if (made == NULL) return finish(cudaErrorMemoryAllocation);
    if (!settings.finds_unset) region_set_marks(made, 0, size, MARK_SET);
    made->made_at = host_site_here();
    *pointer = GSIZE_TO_POINTER(made->address);
    return finish(cudaSuccess);
}

RUNTIME(cudaMalloc, void **pointer, size_t size) { return allocate(pointer, size, REGION_DEVICE); }
RUNTIME(cudaMallocAsync, void **pointer, size_t size) {
    return allocate(pointer, size, REGION_DEVICE);
}
RUNTIME(cudaMallocFromPoolAsync, void **pointer, size_t size) {
    return allocate(pointer, size, REGION_DEVICE);
}
RUNTIME(cudaMallocManaged, void **pointer, size_t size) {
    return allocate(pointer, size, REGION_MANAGED);
}
RUNTIME(cudaMallocHost, void **pointer, size_t size) {
    return allocate(pointer, size, REGION_PINNED);
}
RUNTIME(cudaHostAlloc, void **pointer, size_t size) {
    return allocate(pointer, size, REGION_PINNED);
}

RUNTIME(cudaMallocPitch, void **pointer, size_t *pitch, size_t width, size_t height) {
    size_t size;
    *pitch = round_up(width, PITCH_ALIGNMENT);
    if (__builtin_mul_overflow(*pitch, height, &size)) return finish(cudaErrorMemoryAllocation);
    return allocate(pointer, size, REGION_DEVICE);
}

RUNTIME(cudaMalloc3D, struct cudaPitchedPtr *made, struct cudaExtent extent) {
    made->xsize = extent.width, made->ysize = extent.height;
    return seam_cudaMallocPitch(&made->ptr, &made->pitch, extent.width,
                                extent.height * extent.depth);
}

typedef struct release {
    uint64_t address;
    host_site site;
} release;

static void run_release(void *data) {
    const release *wanted = data;
    region *found = memory_find(wanted->address);
    if (found == NULL) return;
    if (found->is_freed) {
        report_host_call(&wanted->site, found,
                         g_strdup("use after free: this frees the same memory a second time"));
        return;
    }
    found->freed_at = wanted->site;
    memory_free(found);
    memory_forget_old();
}

static bool can_free(void *pointer, bool is_pinned) {
    const region *found = memory_find((uintptr_t)pointer);
    return found != NULL && found->address == (uintptr_t)pointer && !found->is_variable &&
           found->kind != REGION_BORROWED && (found->kind == REGION_PINNED) == is_pinned;
}

static cudaError_t free_now(void *pointer, bool is_pinned) {
    LOCKED;
    if (pointer == NULL) return finish(cudaSuccess);
    if (!can_free(pointer, is_pinned)) return finish(cudaErrorInvalidValue);
    device_synchronize();
    run_release(&(release){(uintptr_t)pointer, host_site_here()});
    return cudaSuccess; /* even while a report waits, or Thrust would throw from a destructor */
}

RUNTIME(cudaFree, void *pointer) { return free_now(pointer, false); }
RUNTIME(cudaFreeHost, void *pointer) { return free_now(pointer, true); }

RUNTIME(cudaFreeAsync, void *pointer, cudaStream_t stream) {
    LOCKED;
    if (pointer == NULL) return finish(cudaSuccess);
    if (!can_free(pointer, false)) return finish(cudaErrorInvalidValue);
    const release wanted = {(uintptr_t)pointer, host_site_here()};
    stream_enqueue(stream, run_release, g_memdup2(&wanted, sizeof wanted));
    return finish(cudaSuccess);
}

RUNTIME(cudaHostRegister, void *pointer, size_t size) {
    LOCKED;
    if (pointer == NULL || size == 0) return finish(cudaErrorInvalidValue);
    region *made = memory_borrow(pointer, size);
    if (made != NULL) made->made_at = host_site_here();
    return finish(made != NULL ? cudaSuccess : cudaErrorHostMemoryAlreadyRegistered);
}

RUNTIME(cudaHostUnregister, void *pointer) {
    LOCKED;
    device_synchronize();
    region *found = memory_find((uintptr_t)pointer);
    if (found == NULL || found->kind != REGION_BORROWED)
        return finish(cudaErrorHostMemoryNotRegistered);
    memory_forget(found);
    return finish(cudaSuccess);
}

RUNTIME(cudaHostGetDevicePointer, void **on_device, void *on_host) {
    LOCKED;
    const region *found = memory_find((uintptr_t)on_host);
    if (found == NULL || found->kind == REGION_DEVICE) return finish(cudaErrorInvalidValue);
    *on_device = on_host;
    return finish(cudaSuccess);
}

RUNTIME(cudaPointerGetAttributes, struct cudaPointerAttributes *facts, void *pointer) {
    static const enum cudaMemoryType kinds[] = {cudaMemoryTypeDevice, cudaMemoryTypeManaged,
                                                cudaMemoryTypeHost, cudaMemoryTypeHost};
    LOCKED;
    const region *found = memory_find((uintptr_t)pointer);
    facts->type =
        found != NULL && !found->is_freed ? kinds[found->kind] : cudaMemoryTypeUnregistered;
    facts->device = 0;
    facts->devicePointer = facts->type != cudaMemoryTypeUnregistered ? pointer : NULL;
    facts->hostPointer = facts->type != cudaMemoryTypeDevice ? pointer : NULL;
    return finish(cudaSuccess);
}

RUNTIME(cudaMemGetInfo, size_t *free_bytes, size_t *total_bytes) {
    LOCKED;
    *total_bytes = DEVICE_BYTES, *free_bytes = DEVICE_BYTES - memory_bytes_in_use();
    return finish(cudaSuccess);
}

RUNTIME(cudaGetSymbolAddress, void **pointer, const void *symbol) {
    LOCKED;
    const region *found = registered_variable(symbol);
    if (found != NULL) *pointer = GSIZE_TO_POINTER(found->address);
    return finish(found != NULL ? cudaSuccess : cudaErrorInvalidSymbol);
}

RUNTIME(cudaGetSymbolSize, size_t *size, const void *symbol) {
    LOCKED;
    const region *found = registered_variable(symbol);
    if (found != NULL) *size = found->size;
    return finish(found != NULL ? cudaSuccess : cudaErrorInvalidSymbol);
}

void check_visible_results(void) {
    static uint64_t checked_count;
    if (checked_count == unset_results_stored) return;
    checked_count = unset_results_stored;
    g_autoptr(GPtrArray) all = memory_overlapping(0, UINT64_MAX);
    for (guint i = 0; i < all->len; i++) {
        const region *each = all->pdata[i];
        const char *report =
            each->kind != REGION_DEVICE ? unset_result_in(each, 0, each->size) : NULL;
        if (report != NULL) session_report_text(ERROR_FINDING, report);
    }
}
