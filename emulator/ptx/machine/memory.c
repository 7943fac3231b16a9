#include "emulator/ptx/machine/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    DEVICE_SPACING = 64 << 20,
    HOST_MARGIN = 4096,
    MOST_FREED_REGIONS = 4096,
    MOST_FREED_BYTES = 256 << 20,
};

static GTree *regions; /* by address */
static GQueue freed = G_QUEUE_INIT;
static uint64_t next_address = DEVICE_START, bytes_in_use, freed_host_bytes;

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static GTree *all_regions(void) {
    if (regions == NULL) regions = g_tree_new(compare_addresses);
    return regions;
}

static region *add_region(uint64_t address, uint8_t *bytes, uint64_t size, region_kind kind) {
    static const char *const names[] = {"an allocation", "a managed allocation",
                                        "a pinned allocation", "registered host memory"};
    region *added = g_new(region, 1);
    *added =
        (region){.address = address, .size = size, .end = size, .kind = kind, .name = names[kind]};
    added->bytes = bytes;
    g_tree_insert(all_regions(), GSIZE_TO_POINTER(address), added);
    return added;
}

static uint64_t take_device_address(uint64_t size) {
    /* The host's own heap and libraries start a little above this. */
    if (next_address >> 44 == 5) next_address = UINT64_C(1) << 48;
    const uint64_t address = next_address + DEVICE_SPACING;
    next_address = round_up(address + size, DEVICE_SPACING);
    return address;
}

bool is_device_address(uint64_t address) {
    return address >= DEVICE_START && address < next_address + DEVICE_SPACING &&
           (address >> 44 < 5 || address >> 48 != 0);
}

void fill_with_poison(uint8_t *bytes, uint64_t size) {
    const uint64_t poison = POISON;
    for (uint64_t i = 0; i + 8 <= size; i += 8) memcpy(bytes + i, &poison, 8);
    memcpy(bytes + size / 8 * 8, &poison, size % 8);
}

region *memory_allocate(uint64_t size, region_kind kind, contents initial) {
    if (size > DEVICE_BYTES - bytes_in_use) return NULL;
    const size_t margin = kind == REGION_DEVICE ? 0 : HOST_MARGIN;
    uint8_t *bytes = margin == 0 ? calloc(1, size + 1)
                                 : aligned_alloc(margin, round_up(size, margin) + 2 * margin);
    if (bytes == NULL) return NULL;
    bytes += margin;
    bytes_in_use += size;
    region *made =
        add_region(margin == 0 ? take_device_address(size) : (uintptr_t)bytes, bytes, size, kind);
    if (initial == CONTENTS_UNSET) {
        fill_with_poison(bytes, size);
        region_set_marks(made, 0, size, MARK_NEVER_WRITTEN);
    } else if (margin != 0) {
        memset(bytes, 0, size);
    }
    return made;
}

region *memory_borrow(void *start, uint64_t size) {
    g_autoptr(GPtrArray) overlapping = memory_overlapping((uintptr_t)start, size);
    if (overlapping->len > 0 || memory_find((uintptr_t)start) != NULL) return NULL;
    return add_region((uintptr_t)start, start, size, REGION_BORROWED);
}

void memory_free(region *allocation) {
    allocation->is_freed = true;
    allocation->first = allocation->end = 0;
    g_clear_pointer(&allocation->marks, g_free);
    g_clear_pointer(&allocation->spare_marks, g_free);
    bytes_in_use -= allocation->size;
    if (allocation->kind == REGION_DEVICE) {
        g_clear_pointer(&allocation->bytes, free);
    } else {
        freed_host_bytes += allocation->size; /* held back, or its address would be used again */
    }
    g_queue_push_tail(&freed, allocation);
}

void memory_forget(region *allocation) {
    const bool has_margin = allocation->kind == REGION_MANAGED || allocation->kind == REGION_PINNED;
    if (allocation->kind != REGION_BORROWED) {
        if (!allocation->is_freed) bytes_in_use -= allocation->size;
        if (allocation->is_freed && has_margin) freed_host_bytes -= allocation->size;
        free(has_margin ? allocation->bytes - HOST_MARGIN : allocation->bytes);
    }
    g_tree_remove(regions, GSIZE_TO_POINTER(allocation->address));
    g_free(allocation->marks);
    g_free(allocation->spare_marks);
    g_free(allocation);
}

void memory_forget_old(void) {
    while (freed.length > MOST_FREED_REGIONS || freed_host_bytes > MOST_FREED_BYTES) {
        memory_forget(g_queue_pop_head(&freed));
    }
}

void memory_free_all(void) {
    g_autoptr(GPtrArray) live = memory_overlapping(0, UINT64_MAX);
    for (guint i = 0; i < live->len; i++) {
        region *each = live->pdata[i];
        if (each->kind == REGION_BORROWED) {
            memory_forget(each);
        } else if (!each->is_variable) {
            memory_free(each);
        }
    }
}

static GTreeNode *node_at_or_below(uint64_t address) {
    GTreeNode *above = g_tree_upper_bound(all_regions(), GSIZE_TO_POINTER(address));
    return above != NULL ? g_tree_node_previous(above) : g_tree_node_last(regions);
}

static region *region_at(GTreeNode *node) { return node != NULL ? g_tree_node_value(node) : NULL; }

region *memory_find(uint64_t address) {
    region *below = region_at(node_at_or_below(address));
    return below != NULL && address - below->address < MAX(below->size, 1) ? below : NULL;
}

region *memory_nearest(uint64_t address) {
    region *below = region_at(node_at_or_below(address));
    region *above = region_at(g_tree_upper_bound(regions, GSIZE_TO_POINTER(address)));
    const uint64_t past =
        below == NULL ? UINT64_MAX : address - MIN(address, below->address + below->size);
    const uint64_t before = above == NULL ? UINT64_MAX : above->address - address;
    region *nearest = past <= before ? below : above;
    if (nearest == NULL) return NULL;
    return MIN(past, before) <=
                   (nearest->kind == REGION_DEVICE ? DEVICE_SPACING : HOST_MARGIN + nearest->size)
               ? nearest
               : NULL;
}

GPtrArray *memory_overlapping(uint64_t address, uint64_t size) {
    GPtrArray *found = g_ptr_array_new();
    GTreeNode *node = node_at_or_below(address);
    for (node = node != NULL ? node : g_tree_node_first(regions); node != NULL;
         node = g_tree_node_next(node)) {
        region *each = region_at(node);
        if (each->address > address && each->address - address >= size) break;
        if (!each->is_freed && each->address + each->size > address) g_ptr_array_add(found, each);
    }
    return found;
}

uint64_t memory_bytes_in_use(void) { return bytes_in_use; }

char *region_describe_stray(const region *r, uint64_t address, uint64_t size) {
    const int64_t offset = (int64_t)(address - r->address - r->first);
    if (r->is_freed)
        return g_strdup_printf("at byte %" PRId64 " of %s, which was freed", offset, r->name);
    const char *side = offset < 0                          ? "before the start"
                       : offset + size > r->end - r->first ? "past the end"
                                                           : "inside";
    return g_strdup_printf("at byte %" PRId64 " of %s, %s of its %" PRIu64 " bytes", offset,
                           r->name, side, r->end - r->first);
}

void region_append_history(GString *report, const region *r) {
    append_host_site(report, &r->made_at, "it was allocated here");
    append_host_site(report, &r->freed_at, "it was freed here");
}

void region_set_marks(region *r, uint64_t offset, uint64_t size, mark value) {
    if (value == MARK_SET && (r->marks == NULL || size == r->size)) {
        g_clear_pointer(&r->marks, g_free);
        r->holds_unset_results = false;
        return;
    }
    if (r->marks == NULL) r->marks = g_steal_pointer(&r->spare_marks);
    if (r->marks == NULL) r->marks = g_new0(mark, r->size + 1);
    mark *marks = r->marks + offset;
    for (uint64_t i = 0; i < size; i++) marks[i] = value;
}
