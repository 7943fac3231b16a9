/* cudaMemcpy and cudaMemset in all their forms. Each is a box of rows, checked when it runs. */
#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/cuda/runtime.h"

typedef struct side {
    uint64_t address;
    size_t pitch, slice;
    const region *symbol; /* if the call named a variable, it must stay inside that */
} side;

typedef struct transfer {
    side to, from;
    struct cudaExtent extent;
    bool is_fill;
    int fill;
    host_site site;
} transfer;

void report_host_call(const host_site *site, const region *concerned, char *text) {
    g_autoptr(GString) report = g_string_new(NULL);
    if (!append_host_site(report, site, text)) g_string_append(report, text);
    g_free(text);
    if (concerned != NULL) region_append_history(report, concerned);
    session_report_text(ERROR_FINDING, report->str);
}

/* Sets `found` to the region, or to NULL for the host's ordinary memory. */
static bool check_side(const transfer *t, const side *s, const char *verb, region **found) {
    const uint64_t size =
        (t->extent.depth - 1) * s->slice + (t->extent.height - 1) * s->pitch + t->extent.width;
    region *r = *found = memory_find(s->symbol != NULL ? s->symbol->address : s->address);
    if (r == NULL && !is_device_address(s->address)) return true;
    if (r != NULL && region_holds(r, s->address - r->address, size)) return true;
    if (r != NULL && r->kind == REGION_BORROWED) return *found = NULL, true;
    if (r == NULL) r = memory_nearest(s->address);
    g_autofree char *where = r != NULL ? region_describe_stray(r, s->address, size)
                                       : g_strdup("of memory that was freed long ago");
    const char *kind = r == NULL || r->is_freed ? "use after free" : "out of bounds";
    report_host_call(&t->site, r,
                     g_strdup_printf("%s: this %s %s %" G_GUINT64_FORMAT " bytes %s", kind,
                                     t->is_fill ? "memset" : "copy", verb, size, where));
    return false;
}

static uint8_t *bytes_at(const region *r, uint64_t address) {
    return r != NULL ? r->bytes + (address - r->address) : GSIZE_TO_POINTER(address);
}

static void copy_marks(region *to, uint64_t to_offset, const region *from, uint64_t from_offset,
                       uint64_t size) {
    if (to->marks == NULL) region_set_marks(to, 0, 0, MARK_NEVER_WRITTEN);
    memmove(to->marks + to_offset, from->marks + from_offset, size * sizeof(mark));
    to->holds_unset_results |= from->holds_unset_results;
}

static bool move_row(const transfer *t, region *to, uint64_t to_address, const region *from,
                     uint64_t from_address) {
    const uint64_t width = t->extent.width;
    const bool stays_on_device = to != NULL && to->kind == REGION_DEVICE;
    const char *unset = from != NULL && !stays_on_device
                            ? unset_result_in(from, from_address - from->address, width)
                            : NULL;
    if (unset != NULL) {
        g_autoptr(GString) report = g_string_new(unset);
        append_host_site(report, &t->site, "the result is copied to the host here");
        session_report_text(ERROR_FINDING, report->str);
        return false;
    }
    if (t->is_fill) {
        memset(bytes_at(to, to_address), t->fill, width);
    } else {
        memmove(bytes_at(to, to_address), bytes_at(from, from_address), width);
    }
    if (stays_on_device && from != NULL && from->kind == REGION_DEVICE && from->marks != NULL) {
        copy_marks(to, to_address - to->address, from, from_address - from->address, width);
    } else if (to != NULL) {
        region_set_marks(to, to_address - to->address, width, MARK_SET);
    }
    return true;
}

static void run_transfer(void *data) {
    const transfer *t = data;
    region *to, *from = NULL;
    if (!check_side(t, &t->to, "writes", &to) ||
        (!t->is_fill && !check_side(t, &t->from, "reads", &from)))
        return;
    for (size_t z = 0; z < t->extent.depth; z++) {
        for (size_t y = 0; y < t->extent.height; y++) {
            if (!move_row(t, to, t->to.address + z * t->to.slice + y * t->to.pitch, from,
                          t->from.address + z * t->from.slice + y * t->from.pitch))
                return;
        }
    }
}

static bool is_pageable(const side *s) {
    return !is_device_address(s->address) && memory_find(s->address) == NULL;
}

typedef enum waiting { ASYNCHRONOUS, SYNCHRONOUS } waiting;

static cudaError_t submit(transfer t, cudaStream_t stream, waiting wait) {
    LOCKED;
    if (t.extent.width == 0 || t.extent.height == 0 || t.extent.depth == 0)
        return finish(cudaSuccess);
    if (t.to.address == 0 || (t.is_fill ? is_pageable(&t.to) : t.from.address == 0))
        return finish(cudaErrorInvalidValue);
    const bool has_rows = t.extent.height > 1 || t.extent.depth > 1;
    if (has_rows && (t.to.pitch < t.extent.width || (!t.is_fill && t.from.pitch < t.extent.width)))
        return finish(cudaErrorInvalidPitchValue);
    t.site = host_site_here();
    stream_enqueue(stream, run_transfer, g_memdup2(&t, sizeof t));
    if (wait == SYNCHRONOUS || is_pageable(&t.to) || (!t.is_fill && is_pageable(&t.from)))
        stream_synchronize(stream);
    return finish(cudaSuccess);
}

static side rows_at(const void *start, size_t pitch) { return (side){(uintptr_t)start, pitch}; }

static side box_at(struct cudaPitchedPtr start, struct cudaPos corner) {
    const size_t slice = start.pitch * start.ysize;
    return (side){(uintptr_t)start.ptr + corner.z * slice + corner.y * start.pitch + corner.x,
                  start.pitch, slice};
}

static transfer copy(side to, side from, size_t width, size_t height) {
    return (transfer){to, from, {width, height, 1}};
}
static transfer fill(side to, int value, struct cudaExtent extent) {
    return (transfer){to, {0}, extent, true, value};
}

RUNTIME(cudaMemcpy, void *to, const void *from, size_t size) {
    return submit(copy(rows_at(to, 0), rows_at(from, 0), size, 1), NULL, SYNCHRONOUS);
}

RUNTIME(cudaMemcpyAsync, void *to, const void *from, size_t size, UNUSED int kind,
        cudaStream_t stream) {
    return submit(copy(rows_at(to, 0), rows_at(from, 0), size, 1), stream, ASYNCHRONOUS);
}

RUNTIME(cudaMemcpy2D, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
        size_t height) {
    return submit(copy(rows_at(to, to_pitch), rows_at(from, from_pitch), width, height), NULL,
                  SYNCHRONOUS);
}

RUNTIME(cudaMemcpy2DAsync, void *to, size_t to_pitch, const void *from, size_t from_pitch,
        size_t width, size_t height, UNUSED int kind, cudaStream_t stream) {
    return submit(copy(rows_at(to, to_pitch), rows_at(from, from_pitch), width, height), stream,
                  ASYNCHRONOUS);
}

static transfer copy_box(const struct cudaMemcpy3DParms *box) {
    return (transfer){box_at(box->dstPtr, box->dstPos), box_at(box->srcPtr, box->srcPos),
                      box->extent};
}

RUNTIME(cudaMemcpy3D, const struct cudaMemcpy3DParms *box) {
    return submit(copy_box(box), NULL, SYNCHRONOUS);
}
RUNTIME(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *box, cudaStream_t stream) {
    return submit(copy_box(box), stream, ASYNCHRONOUS);
}

static cudaError_t copy_symbol(const void *symbol, size_t offset, const void *other, size_t size,
                               bool is_target, cudaStream_t stream, waiting wait) {
    LOCKED;
    const region *found = registered_variable(symbol);
    if (found == NULL) return finish(cudaErrorInvalidSymbol);
    const side named = {.address = found->address + offset, .symbol = found};
    return submit(is_target ? copy(named, rows_at(other, 0), size, 1)
                            : copy(rows_at(other, 0), named, size, 1),
                  stream, wait);
}

RUNTIME(cudaMemcpyToSymbol, const void *symbol, const void *from, size_t size, size_t offset) {
    return copy_symbol(symbol, offset, from, size, true, NULL, SYNCHRONOUS);
}

RUNTIME(cudaMemcpyFromSymbol, void *to, const void *symbol, size_t size, size_t offset) {
    return copy_symbol(symbol, offset, to, size, false, NULL, SYNCHRONOUS);
}

RUNTIME(cudaMemcpyToSymbolAsync, const void *symbol, const void *from, size_t size, size_t offset,
        UNUSED int kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, from, size, true, stream, ASYNCHRONOUS);
}

RUNTIME(cudaMemcpyFromSymbolAsync, void *to, const void *symbol, size_t size, size_t offset,
        UNUSED int kind, cudaStream_t stream) {
    return copy_symbol(symbol, offset, to, size, false, stream, ASYNCHRONOUS);
}

/* The plain cudaMemset waits only if the host could see the memory. */
static cudaError_t submit_fill(transfer t) {
    return submit(t, NULL, is_device_address(t.to.address) ? ASYNCHRONOUS : SYNCHRONOUS);
}

RUNTIME(cudaMemset, void *to, int value, size_t size) {
    return submit_fill(fill(rows_at(to, 0), value, (struct cudaExtent){size, 1, 1}));
}

RUNTIME(cudaMemsetAsync, void *to, int value, size_t size, cudaStream_t stream) {
    return submit(fill(rows_at(to, 0), value, (struct cudaExtent){size, 1, 1}), stream,
                  ASYNCHRONOUS);
}

RUNTIME(cudaMemset2D, void *to, size_t pitch, int value, size_t width, size_t height) {
    return submit_fill(fill(rows_at(to, pitch), value, (struct cudaExtent){width, height, 1}));
}

RUNTIME(cudaMemset2DAsync, void *to, size_t pitch, int value, size_t width, size_t height,
        cudaStream_t stream) {
    return submit(fill(rows_at(to, pitch), value, (struct cudaExtent){width, height, 1}), stream,
                  ASYNCHRONOUS);
}

RUNTIME(cudaMemset3D, struct cudaPitchedPtr to, int value, struct cudaExtent extent) {
    return submit_fill(fill(box_at(to, (struct cudaPos){0}), value, extent));
}

RUNTIME(cudaMemset3DAsync, struct cudaPitchedPtr to, int value, struct cudaExtent extent,
        cudaStream_t stream) {
    return submit(fill(box_at(to, (struct cudaPos){0}), value, extent), stream, ASYNCHRONOUS);
}
