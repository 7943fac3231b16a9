#include "harness/worker/buffer.h"

#include "harness/core/machine.h"
#include "harness/worker/stray.h"

#include <sys/mman.h>

enum {
    ALIGNMENT = 256,
    LEAST_MARGIN = 512,
    MOST_MARGIN = 16 << 10,
    SLACK = 64 << 10,          /* mapped, so that a short overrun gets a verdict that locates it */
    MOST_UNMAPPED = 256 << 20, /* address space only */
};

/* Present in a worker that is linked with AddressSanitizer. */
void __asan_poison_memory_region(const volatile void *start, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *start, size_t size) __attribute__((weak));

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static void arena_clear(arena *pages) {
    if (pages->start) munmap(pages->start - pages->unmapped, pages->capacity + 2 * pages->unmapped);
    *pages = (arena){0};
}

/* Under `ulimit -v`, address space is scarce too. */
static size_t unmapped_bytes(void) {
    const uint64_t limit = machine_address_limit();
    return limit ? round_up(MIN(limit / 1024, MOST_UNMAPPED), SLACK) : MOST_UNMAPPED;
}

static bool arena_reserve(arena *pages, size_t size, bool is_guarded) {
    if (size <= pages->capacity && pages->start) return true;
    arena_clear(pages);
    const size_t capacity = round_up(size + size / 2 + 1, SLACK);
    const size_t unmapped = is_guarded ? unmapped_bytes() : SLACK;
    char *all = mmap(NULL, capacity + 2 * unmapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) return false;
    *pages = (arena){all + unmapped, capacity, unmapped};
    madvise(pages->start, capacity, MADV_HUGEPAGE); /* page faults would dominate a large case */
    if (mprotect(pages->start, capacity, PROT_READ | PROT_WRITE) == 0) return true;
    arena_clear(pages);
    return false;
}

/* Only the scratch that a plug-in asks for can be large when the call's tensors are small. */
static bool lack_memory(size_t size, verdict *outcome) {
    g_autofree char *what = g_strdup_printf("no host memory for %zu bytes", size);
    outcome->blames_machine = size < SMALL_CALL_BYTES;
    return device_lack_memory(what, outcome);
}

void buffer_label(buffer *buf, const char *role, const char *name, size_t element_size) {
    g_snprintf(buf->label, sizeof buf->label, "%s %s", role, name);
    buf->element_size = element_size;
}

buffer_offsets buffer_offsets_plan(const device *on, size_t span, size_t offset, fence side) {
    const size_t margin = round_up(CLAMP(span, LEAST_MARGIN, MOST_MARGIN), ALIGNMENT);
    if (side == FENCE_AFTER) offset = round_up(span, ALIGNMENT) - span;
    if (side == FENCE_BEFORE) offset = 0;
    /* A handle cannot point into its allocation, so there a front margin would be an offset. */
    const bool has_front = side != FENCE_BEFORE && (!device_has_memory(on) || offset || !span);
    buffer_offsets planned = {.fence = side};
    planned.base = has_front && !device_has_memory(on) ? margin : 0;
    planned.first = (has_front ? margin : 0) + offset;
    planned.end = planned.first + span;
    planned.size = planned.end + (side == FENCE_AFTER ? 0 : margin);
    return planned;
}

bool buffer_prepare(buffer *buf, buffer_offsets planned, verdict *outcome) {
    buf->offsets = planned;
    if (!arena_reserve(&buf->staging, planned.size, false))
        return lack_memory(planned.size, outcome);
    buf->sent = buf->staging.start;
    return true;
}

static void release_memory(buffer *buf, const device *on) {
    if (buf->memory) device_release(on, buf->memory);
    buf->memory = NULL;
    buf->memory_size = 0;
}

static void poison_margins(const buffer *buf, void (*mark)(const volatile void *, size_t)) {
    mark(buf->seen, buf->offsets.first);
    mark(buf->seen + buf->offsets.end, buf->offsets.size - buf->offsets.end);
}

static bool send_to_device(buffer *buf, const device *on, verdict *outcome) {
    const size_t size = buf->offsets.size;
    const bool is_fenced = buf->offsets.fence != FENCE_NONE;
    buf->is_disposable = is_fenced || on->is_watched;
    if (buf->is_disposable || buf->memory_size < size) {
        release_memory(buf, on);
        if (is_fenced && !on->is_watched) {
            memcpy(buf->seen, buf->sent, size);
            if (device_adopt(on, buf->seen, size, &buf->memory)) return true;
        }
        const size_t wanted = buf->is_disposable ? size : round_up(size + size / 8, SLACK);
        if (!device_allocate(on, wanted, &buf->memory, outcome)) return false;
        buf->memory_size = wanted;
    }
    return device_upload(on, buf->memory, 0, buf->sent, size, outcome);
}

bool buffer_send(buffer *buf, const device *on, verdict *outcome) {
    const size_t size = buf->offsets.size;
    if (buf->is_disposable) release_memory(buf, on); /* before the pages that it adopted can move */
    if (on->is_watched && __asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(buf->host.start, buf->host.capacity);
    }
    stray_forget(buf);
    if (!arena_reserve(&buf->host, size + 2 * (size_t)SLACK, true))
        return lack_memory(size, outcome);
    stray_watch(buf);
    const size_t places[] = {
        [FENCE_NONE] = SLACK, [FENCE_AFTER] = buf->host.capacity - size, [FENCE_BEFORE] = 0};
    buf->seen = buf->host.start + places[buf->offsets.fence];
    if (device_has_memory(on)) {
        const bool is_sent = send_to_device(buf, on, outcome);
        buf->data = buf->memory;
        return is_sent;
    }
    memcpy(buf->seen, buf->sent, size);
    buf->data = buf->seen + buf->offsets.base;
    if (on->is_watched && __asan_poison_memory_region) {
        poison_margins(buf, __asan_poison_memory_region);
    }
    return true;
}

bool buffer_fetch(buffer *buf, const device *on, verdict *outcome) {
    if (!device_has_memory(on)) {
        if (__asan_unpoison_memory_region) poison_margins(buf, __asan_unpoison_memory_region);
        return true;
    }
    if (buf->offsets.fence != FENCE_NONE) { /* `seen` may be adopted, and must not be the target */
        g_autofree char *copy = g_malloc(buf->offsets.size);
        if (!device_download(on, copy, buf->memory, 0, buf->offsets.size, outcome)) return false;
        release_memory(buf, on);
        memcpy(buf->seen, copy, buf->offsets.size);
        return true;
    }
    return device_download(on, buf->seen, buf->memory, 0, buf->offsets.size, outcome);
}

void buffer_clear(buffer *buf, const device *on) {
    release_memory(buf, on);
    stray_forget(buf);
    arena_clear(&buf->staging);
    arena_clear(&buf->host);
}
