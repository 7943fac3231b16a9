/* <seam/ptx.h>: holding a kernel to the exact bytes of its tensors. */
#include "emulator/ptx/api/session.h"
#include "emulator/ptx/checks/unset.h"

#include <seam/ptx.h>

typedef struct declaration {
    uint64_t address; /* of the region, which a kernel's host code might free meanwhile */
    const char *usual_name;
    seam_ptx_role role;
} declaration;

static GArray *declarations;

static bool is_declared(const region *r) {
    for (guint i = 0; i < declarations->len; i++) {
        if (g_array_index(declarations, declaration, i).address == r->address) return true;
    }
    return false;
}

/* One region for these bytes of the host's and all the tensors that they overlap. */
static region *borrow_merging(uint8_t *start, size_t bytes) {
    uint8_t *end = start + bytes;
    g_autoptr(GPtrArray) overlapping = memory_overlapping((uintptr_t)start, bytes);
    for (guint i = 0; i < overlapping->len; i++) {
        region *each = overlapping->pdata[i];
        if (each->kind != REGION_BORROWED) return NULL;
        start = MIN(start, each->bytes), end = MAX(end, each->bytes + each->size);
        memory_forget(each);
    }
    return memory_borrow(start, end - start);
}

void seam_ptx_declare_tensor(void *start, size_t bytes, seam_ptx_role role, const char *name) {
    LOCKED;
    if (declarations == NULL) declarations = g_array_new(false, false, sizeof(declaration));
    region *r = memory_find((uintptr_t)start);
    const bool is_allocated = r != NULL && r->kind != REGION_BORROWED;
    if (is_allocated && (r->is_freed || bytes > r->size - ((uintptr_t)start - r->address))) return;
    if (!is_allocated && (bytes == 0 || is_device_address((uintptr_t)start))) return;
    if (!is_allocated) r = borrow_merging(start, bytes);
    if (r == NULL) return;

    const uint64_t first = (uintptr_t)start - r->address, end = first + bytes;
    if (is_allocated && is_declared(r)) {
        r->first = MIN(r->first, first), r->end = MAX(r->end, end);
        return;
    }
    const declaration added = {r->address, r->name, role};
    g_array_append_val(declarations, added);
    region_set_marks(r, 0, r->size, MARK_SET);
    r->name = g_intern_string(name);
    if (is_allocated) r->first = first, r->end = end, r->made_at = (host_site){0};
    const bool is_alone = is_allocated || r->size == bytes;
    if (role != SEAM_PTX_INPUT && is_alone && settings.finds_unset)
        region_set_marks(r, first, bytes, MARK_NEVER_WRITTEN);
}

seam_ptx_status seam_ptx_end_tensors(void) {
    LOCKED;
    const char *report = NULL;
    for (guint i = 0; declarations != NULL && i < declarations->len; i++) {
        const declaration *each = &g_array_index(declarations, declaration, i);
        region *r = memory_find(each->address);
        if (r == NULL || r->is_freed) continue;
        if (report == NULL && each->role != SEAM_PTX_SCRATCH)
            report = unset_result_in(r, r->first, r->end - r->first);
        if (r->marks != NULL) {
            memset(r->marks + r->first, MARK_SET, (r->end - r->first) * sizeof(mark));
            r->spare_marks = g_steal_pointer(&r->marks);
        }
        r->first = 0, r->end = r->size, r->name = each->usual_name;
        if (r->kind == REGION_BORROWED) memory_forget(r);
    }
    g_clear_pointer(&declarations, g_array_unref);
    return report == NULL ? SEAM_PTX_OK
                          : (seam_ptx_status)session_report_text(ERROR_FINDING, report);
}
