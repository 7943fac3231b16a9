#include "conformance/huge/region.h"

#include <sys/mman.h>

enum { CHUNK = 1 << 20, GUARD = 16 << 10, GARBAGE = 0xEE };

static bool is_on_host(const region *area) { return !device_has_memory(area->on); }

bool region_open(region *made, const device *on, size_t size, verdict *outcome) {
    *made = (region){on, NULL, size};
    if (is_on_host(made)) {
        void *pages =
            mmap(NULL, size + GUARD, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED) {
            return verdict_set(outcome, STATUS_SKIPPED, "no host memory for %zu bytes", size);
        }
        madvise(pages, size, MADV_HUGEPAGE); /* only speed depends on it */
        made->data = pages;
    } else if (!device_allocate(on, size + GUARD, &made->data, outcome)) {
        return false;
    }
    return region_spoil(made, size, GUARD, outcome);
}

void region_close(region *area) {
    if (area->data == NULL) return;
    if (is_on_host(area)) {
        munmap(area->data, area->size + GUARD);
    } else {
        device_release(area->on, area->data);
    }
    area->data = NULL;
}

bool region_read(const region *area, size_t offset, size_t size, void *to, verdict *outcome) {
    if (!is_on_host(area)) return device_download(area->on, to, area->data, offset, size, outcome);
    memcpy(to, (const char *)area->data + offset, size);
    return true;
}

bool region_write(const region *area, size_t offset, size_t size, const void *from,
                  verdict *outcome) {
    if (!is_on_host(area)) return device_upload(area->on, area->data, offset, from, size, outcome);
    memcpy((char *)area->data + offset, from, size);
    return true;
}

bool region_spoil(const region *area, size_t offset, size_t size, verdict *outcome) {
    g_autofree char *garbage = g_malloc(MIN(size, CHUNK) + 1);
    memset(garbage, GARBAGE, MIN(size, CHUNK));
    for (size_t done = 0; done < size; done += CHUNK) {
        if (!region_write(area, offset + done, MIN(size - done, CHUNK), garbage, outcome))
            return false;
    }
    return true;
}

bool region_fill(const region *area, const sheet *with, verdict *outcome) {
    const size_t element = seam_type_size(with->type);
    g_autofree char *chunk = g_malloc(CHUNK);
    for (size_t done = 0; done < area->size; done += CHUNK) {
        const size_t size = MIN(area->size - done, CHUNK);
        sheet_write(with, (int64_t)(done / element), (int64_t)(size / element), chunk);
        if (!region_write(area, done, size, chunk, outcome)) return false;
    }
    return true;
}

/* Describes the first difference between two chunks that start at element `first`. */
static bool report(const char *seen, const char *expected, int64_t first, const char *name,
                   const tensor_desc *shape, verdict *outcome) {
    const size_t size = seam_type_size(shape->type);
    size_t at = 0;
    while (memcmp(seen + at, expected + at, size) == 0) at += size;
    g_autoptr(GString) text = g_string_new(name);
    desc_append_position(text, shape, first + (int64_t)(at / size));
    g_string_append(text, " is ");
    number_append(text, shape->type, number_load(shape->type, seen + at));
    g_string_append(text, ", expected ");
    number_append(text, shape->type, number_load(shape->type, expected + at));
    return verdict_set(outcome, STATUS_FAIL, "%s", text->str);
}

/* The sign of a computed zero is free. */
static void clear_zero_signs(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) values[i] += 0.0F;
}

bool region_compare(const region *area, const sheet *with, int64_t valid, const char *name,
                    const tensor_desc *shape, verdict *outcome) {
    const int64_t element = (int64_t)seam_type_size(with->type), per_chunk = CHUNK / element;
    const int64_t parts = valid == with->length ? 1 : with->outer;
    const int64_t part_size =
        valid == with->length ? (int64_t)area->size / element : valid * with->inner;
    g_autofree char *seen = g_malloc(CHUNK);
    g_autofree char *expected = g_malloc(CHUNK);
    for (int64_t part = 0; part < parts; part++) {
        const int64_t begin = part * with->length * with->inner;
        for (int64_t first = begin; first < begin + part_size; first += per_chunk) {
            const int64_t count = MIN(per_chunk, begin + part_size - first);
            if (!region_read(area, first * element, count * element, seen, outcome)) return false;
            sheet_write(with, first, count, expected);
            if (memcmp(seen, expected, count * element) == 0) continue;
            if (with->type == SEAM_F32) clear_zero_signs((float *)seen, count);
            if (memcmp(seen, expected, count * element) != 0) {
                return report(seen, expected, first, name, shape, outcome);
            }
        }
    }
    return true;
}

bool region_check_guard(const region *area, const char *name, verdict *outcome) {
    uint8_t guard[GUARD];
    if (!region_read(area, area->size, GUARD, guard, outcome)) return false;
    for (int i = 0; i < GUARD; i++) {
        if (guard[i] == GARBAGE) continue;
        return verdict_set(outcome, STATUS_FAIL, "wrote %d bytes past the end of %s", i + 1, name);
    }
    return true;
}
