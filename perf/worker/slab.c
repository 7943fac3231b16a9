#include "perf/worker/slab.h"

#include "harness/worker/guard.h"

#include <sys/mman.h>
#include <time.h>

enum {
    FENCE = 64 << 10,    /* unmapped, so that an overrun crashes its own benchmark and no other */
    STAGGER = 85 * 256,  /* keeps the tensors of one call from starting in the same cache sets */
    STAGGERED_SLABS = 8, /* more than a call has */
    GARBAGE_SIZE = 4 << 20
};

double host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool map_pages(slab *made, size_t size, verdict *outcome) {
    static size_t turn;
    const size_t offset = turn++ % STAGGERED_SLABS * STAGGER;
    const size_t usable = ((offset + size) / FENCE + 1) * FENCE, mapped = usable + 2 * FENCE;
    char *pages = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + FENCE, usable, PROT_READ | PROT_WRITE) != 0) {
        if (pages != MAP_FAILED) munmap(pages, mapped);
        return verdict_set(outcome, STATUS_SKIPPED, "no host memory for %zu bytes", size);
    }
    /* Which small pages a process happens to get changes its speed from one run to the next. */
    madvise(pages + FENCE, usable, MADV_HUGEPAGE);
    *made = (slab){.data = pages + FENCE + offset, .size = size, .pages = pages, .mapped = mapped};
    return true;
}

bool slab_allocate(slab *made, const device *on, size_t size, verdict *outcome) {
    if (on == NULL || !device_has_memory(on)) return map_pages(made, size, outcome);
    *made = (slab){.size = size};
    return device_allocate(on, MAX(size, 1), &made->data, outcome);
}

bool slab_allocate_past(slab *made, const device *on, size_t skip, size_t size, verdict *outcome) {
    if (!slab_allocate(made, on, skip + size, outcome)) return false;
    made->skip = skip;
    made->size = size;
    return true;
}

static char *first_byte(const slab *on_host) { return (char *)on_host->data + on_host->skip; }

void slab_clear(slab *memory, const device *on) {
    if (memory->pages) {
        munmap(memory->pages, memory->mapped);
    } else if (memory->data) {
        device_release(on, memory->data);
    }
    *memory = (slab){0};
}

bool slab_write(const slab *to, const device *on, const void *bytes, double *seconds,
                verdict *outcome) {
    if (to->pages) {
        memcpy(first_byte(to), bytes, to->size);
        return true;
    }
    const double start = host_seconds();
    const bool is_written = device_upload(on, to->data, to->skip, bytes, to->size, outcome);
    *seconds += host_seconds() - start;
    return is_written;
}

char *slab_read(const slab *from, const device *on, slab *landing, double *seconds,
                verdict *outcome) {
    if (from->pages) return first_byte(from);
    if (!map_pages(landing, from->size, outcome)) return NULL;
    guard_fill(landing->data, landing->size, GUARD_GARBAGE, 0); /* page faults are no transfer */
    const double start = host_seconds();
    const bool is_read =
        device_download(on, landing->data, from->data, from->skip, from->size, outcome);
    *seconds += host_seconds() - start;
    return is_read ? landing->data : NULL;
}

bool slab_spoil(const slab *memory, const device *on, verdict *outcome) {
    if (memory->pages) {
        guard_fill(first_byte(memory), memory->size, GUARD_GARBAGE, 0);
        return true;
    }
    g_autofree char *garbage = g_malloc(MIN(memory->size, GARBAGE_SIZE));
    guard_fill(garbage, MIN(memory->size, GARBAGE_SIZE), GUARD_GARBAGE, 0);
    for (size_t done = 0; done < memory->size; done += GARBAGE_SIZE) {
        const size_t size = MIN(memory->size - done, GARBAGE_SIZE);
        if (!device_upload(on, memory->data, memory->skip + done, garbage, size, outcome))
            return false;
    }
    return true;
}
