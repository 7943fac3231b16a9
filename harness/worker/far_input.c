#include "harness/worker/far_input.h"

#include <sys/mman.h>

#define WRAPPED_ELEMENTS (INT64_C(1) << 31) /* how far back a signed 32-bit offset can reach */

enum { MARGIN = 64 << 10, ALIGNMENT = 256 };

static size_t span_of(const tensor_desc *desc, const placement *place) {
    return placement_span(desc, place, &(size_t){0});
}

bool placement_is_far(const tensor_desc *desc, const placement *place) {
    const size_t span = span_of(desc, place);
    return span / seam_type_size(desc->type) >= WRAPPED_ELEMENTS && span / 64 > desc_bytes(desc);
}

static int64_t offset_of(const tensor *elements, const placement *place, int64_t index) {
    tensor_desc desc = elements->desc;
    placement held = *place;
    const DLTensor placed = {.ndim = desc.rank, .shape = desc.shape, .strides = held.strides};
    return seam_element_offset(&placed, index) * (int64_t)seam_type_size(desc.type);
}

/* Sends each stretch of elements that lie side by side. */
static bool upload(far_input *far, const device *on, const char *start, const tensor *elements,
                   const placement *place, verdict *outcome) {
    const line all = tensor_flat(elements);
    for (int64_t from = 0, to = 1; from < all.length; from = to++) {
        const int64_t offset = offset_of(elements, place, from);
        while (to < all.length && offset_of(elements, place, to) == offset + (to - from) * all.step)
            to++;
        if (!device_upload(on, far->memory, (size_t)(far->origin + offset - start),
                           line_at(all, from), (size_t)((to - from) * all.step), outcome)) {
            return false;
        }
    }
    return true;
}

static bool send_to_device(far_input *far, const device *on, char *start, size_t size,
                           const tensor *elements, const placement *place, verdict *outcome) {
    if (!on->is_watched && device_adopt(on, start, size, &far->memory)) return true;
    const seam_description *facts = &on->description;
    const bool shares_host = facts->traits & (SEAM_RUNS_ON_HOST | SEAM_SIMULATOR);
    g_auto(verdict) refusal = {0};
    if (shares_host || facts->memory_bytes / 2 < size ||
        !device_allocate(on, size, &far->memory, &refusal)) {
        return verdict_set(outcome, STATUS_SKIPPED,
                           "the device cannot span a far layout's gigabytes");
    }
    return upload(far, on, start, elements, place, outcome);
}

bool far_input_send(far_input *far, const device *on, const tensor *elements,
                    const placement *place, verdict *outcome) {
    const line all = tensor_flat(elements);
    const size_t before = (size_t)(WRAPPED_ELEMENTS * all.step) + MARGIN;
    size_t origin = 0;
    const size_t lead = (size_t)(place->offset * all.step);
    const size_t size = lead + placement_span(&elements->desc, place, &origin) + ALIGNMENT;
    char *mapping = mmap(NULL, before + size + MARGIN, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED) {
        return verdict_set(outcome, STATUS_SKIPPED,
                           "cannot reserve %zu GiB of address space (see ulimit -v)",
                           (before + size) >> 30);
    }
    char *start = mapping + before;
    *far = (far_input){mapping, before + size + MARGIN, start + lead + origin, NULL, start};
    madvise(mapping, far->mapped, MADV_NOHUGEPAGE);
    for (int64_t i = 0; i < all.length; i++) {
        memcpy(far->origin + offset_of(elements, place, i), line_at(all, i), (size_t)all.step);
    }
    if (!device_has_memory(on)) return true;
    const bool is_sent = send_to_device(far, on, start, size, elements, place, outcome);
    far->data = far->memory;
    return is_sent;
}

bool far_input_check(const far_input *far, const tensor *elements, const placement *place,
                     const char *name, verdict *outcome) {
    const line all = tensor_flat(elements);
    for (int64_t i = 0; i < all.length; i++) {
        const char *held = far->origin + offset_of(elements, place, i);
        if (memcmp(held, line_at(all, i), (size_t)all.step) == 0) continue;
        return verdict_set(outcome, STATUS_FAIL, "wrote to the read-only input %s", name);
    }
    return true;
}

void far_input_clear(far_input *far, const device *on) {
    if (far->memory) device_release(on, far->memory);
    if (far->mapping) munmap(far->mapping, far->mapped);
    *far = (far_input){0};
}
