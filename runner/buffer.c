#include "runner/buffer.h"

#include <sys/mman.h>

enum {
    ALIGNMENT = 256,
    LEAST_MARGIN = 512,
    MOST_MARGIN = 16 << 10,
    SLACK = 64 << 10,     /* mapped, so that a short overrun gets a verdict that locates it */
    UNMAPPED = 256 << 20, /* address space only */
};

/* Present in a worker that is linked with AddressSanitizer. */
void __asan_poison_memory_region(const volatile void *start, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *start, size_t size) __attribute__((weak));

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static void arena_clear(arena *of) {
    if (of->start) munmap(of->start - UNMAPPED, of->capacity + 2 * (size_t)UNMAPPED);
    *of = (arena){0};
}

static bool arena_reserve(arena *of, size_t size) {
    if (size <= of->capacity && of->start) return true;
    arena_clear(of);
    const size_t capacity = round_up(size + size / 2 + 1, SLACK);
    char *all =
        mmap(NULL, capacity + 2 * (size_t)UNMAPPED, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) return false;
    *of = (arena){all + UNMAPPED, capacity};
    madvise(of->start, capacity, MADV_HUGEPAGE); /* page faults would dominate a large case */
    if (mprotect(of->start, capacity, PROT_READ | PROT_WRITE) == 0) return true;
    arena_clear(of);
    return false;
}

extent extent_plan(const device *on, size_t span, size_t offset, fence side) {
    const size_t margin = round_up(CLAMP(span, LEAST_MARGIN, MOST_MARGIN), ALIGNMENT);
    if (side == FENCE_AFTER) offset = round_up(span, ALIGNMENT) - span;
    if (side == FENCE_BEFORE) offset = 0;
    /* A handle cannot point into its allocation, so there a front margin would be an offset. */
    const bool has_front = side != FENCE_BEFORE && (!device_has_memory(on) || offset || !span);
    extent planned = {.fence = side};
    planned.base = has_front && !device_has_memory(on) ? margin : 0;
    planned.first = (has_front ? margin : 0) + offset;
    planned.end = planned.first + span;
    planned.size = planned.end + (side == FENCE_AFTER ? 0 : margin);
    return planned;
}

bool buffer_prepare(buffer *of, extent planned, verdict *outcome) {
    of->extent = planned;
    if (!arena_reserve(&of->staging, planned.size)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for %zu bytes", planned.size);
    }
    of->sent = of->staging.start;
    return true;
}

static void release_memory(buffer *of, const device *on) {
    if (of->memory) device_release(on, of->memory);
    of->memory = NULL;
    of->memory_size = 0;
}

static void poison_margins(const buffer *of, void (*mark)(const volatile void *, size_t)) {
    mark(of->seen, of->extent.first);
    mark(of->seen + of->extent.end, of->extent.size - of->extent.end);
}

static bool send_to_device(buffer *of, const device *on, verdict *outcome) {
    const size_t size = of->extent.size;
    const bool is_fenced = of->extent.fence != FENCE_NONE;
    of->is_disposable = is_fenced || on->is_watched;
    if (of->is_disposable || of->memory_size < size) {
        release_memory(of, on);
        if (is_fenced && !on->is_watched) {
            memcpy(of->seen, of->sent, size);
            if (device_adopt(on, of->seen, size, &of->memory)) return true;
        }
        const size_t wanted = of->is_disposable ? size : round_up(size + size / 8, SLACK);
        if (!device_allocate(on, wanted, &of->memory, outcome)) return false;
        of->memory_size = wanted;
    }
    return device_upload(on, of->memory, 0, of->sent, size, outcome);
}

bool buffer_send(buffer *of, const device *on, verdict *outcome) {
    const size_t size = of->extent.size;
    if (of->is_disposable) release_memory(of, on); /* before the pages that it adopted can move */
    if (on->is_watched && __asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(of->host.start, of->host.capacity);
    }
    if (!arena_reserve(&of->host, size + 2 * (size_t)SLACK)) {
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for %zu bytes", size);
    }
    const size_t places[] = {
        [FENCE_NONE] = SLACK, [FENCE_AFTER] = of->host.capacity - size, [FENCE_BEFORE] = 0};
    of->seen = of->host.start + places[of->extent.fence];
    if (device_has_memory(on)) {
        const bool is_sent = send_to_device(of, on, outcome);
        of->data = of->memory;
        return is_sent;
    }
    memcpy(of->seen, of->sent, size);
    of->data = of->seen + of->extent.base;
    if (on->is_watched && __asan_poison_memory_region) {
        poison_margins(of, __asan_poison_memory_region);
    }
    return true;
}

bool buffer_fetch(buffer *of, const device *on, verdict *outcome) {
    if (!device_has_memory(on)) {
        if (__asan_unpoison_memory_region) poison_margins(of, __asan_unpoison_memory_region);
        return true;
    }
    if (of->extent.fence != FENCE_NONE) { /* `seen` may be adopted, and must not be the target */
        g_autofree char *copy = g_malloc(of->extent.size);
        if (!device_download(on, copy, of->memory, 0, of->extent.size, outcome)) return false;
        release_memory(of, on);
        memcpy(of->seen, copy, of->extent.size);
        return true;
    }
    return device_download(on, of->seen, of->memory, 0, of->extent.size, outcome);
}

void buffer_clear(buffer *of, const device *on) {
    release_memory(of, on);
    arena_clear(&of->staging);
    arena_clear(&of->host);
}
