#include "emulator/ptx/machine/access.h"

#include "emulator/ptx/checks/unset.h"
#include "emulator/ptx/machine/report.h"

#include <inttypes.h>

VECTORIZED void access_begin(memory_access *at, warp *w, const instruction *in,
                             const operand *address, space in_space, lane_mask lanes, uint32_t size,
                             access_kind kind) {
    unset_require(w, in, address, lanes, "is used as an address");
    at->warp = w, at->in = in, at->kind = kind, at->pending = lanes;
    at->size = at->alignment = size;
    const uint64_t *restrict base = operand_row(w, address);
    uint64_t *restrict addresses = at->addresses;
    const uint64_t offset = address->offset, window = window_of(in_space);
    const uint64_t mask = in_space > SPACE_GLOBAL ? UINT32_MAX : low_bits(address->bits);
    for (int lane = 0; lane < WARP_SIZE; lane++)
        addresses[lane] = ((base[lane] + offset) & mask) + window;
}

/* For shared memory, the nearest variable; for global memory, only a region that holds it. */
static region *find_region(const memory_access *at, uint64_t address) {
    warp *w = at->warp;
    launch *l = w->launch;
    if (address - SHARED_WINDOW < WINDOW_BYTES) {
        const uint64_t number = (address - SHARED_WINDOW + SHARED_SPACING / 2) / SHARED_SPACING - 1;
        return number < l->kernel->shared->len ? &w->block->shared[number] : NULL;
    }
    if (address - LOCAL_WINDOW < WINDOW_BYTES) return &w->local;
    if (address - PARAM_WINDOW < WINDOW_BYTES) return &l->parameters;
    region **recent = &l->recent[(size_t)(at->in - l->code) % G_N_ELEMENTS(l->recent)];
    if (*recent == NULL || address - (*recent)->address >= (*recent)->size)
        *recent = memory_find(address);
    return *recent;
}

G_GNUC_NORETURN static void report_bad_access(const memory_access *at, uint32_t lane,
                                              const region *found) {
    static const char *const verbs[] = {"reads", "writes", "updates"};
    const warp *w = at->warp;
    uint64_t address = at->addresses[lane];
    region nearest = {0};
    if (found == NULL) found = memory_nearest(address);
    if (found != NULL) nearest = *found;
    if (found == &w->local) nearest.end = stack_top(w, lane);
    if (found == &w->local) address = LOCAL_WINDOW + (int32_t)address;

    const char *kind = nearest.is_freed ? "use after free" : "out of bounds";
    char *where;
    if (found == NULL && address - SHARED_WINDOW < WINDOW_BYTES) {
        where = g_strdup("far outside every shared variable");
    } else if (found == NULL) {
        where =
            g_strdup_printf("at 0x%" PRIx64 ", which %s", address,
                            address < 4096 ? "is a null pointer" : "is not the device's memory");
    } else if (region_holds(&nearest, address - nearest.address, at->size)) {
        kind = "misaligned access";
        where =
            g_strdup_printf("at byte %" PRIu64 " of %s, an address that is not a multiple of %u",
                            address - nearest.address - nearest.first, nearest.name, at->alignment);
    } else {
        where = region_describe_stray(&nearest, address, at->size);
    }
    GString *report = g_string_new(NULL);
    report_line(report, w->launch->kernel, at->in, "%s: %s %s %u byte%s %s", kind,
                name_lane(w, lane).text, verbs[at->kind], at->size, at->size == 1 ? "" : "s",
                where);
    g_free(where);
    region_append_history(report, &nearest);
    report_end(w->launch, w, lane, report);
}

VECTORIZED bool access_next(memory_access *at) {
    if (at->pending == 0) return false;
    const warp *w = at->warp;
    const uint32_t leader = FIRST_LANE(at->pending);
    region *r = at->region = find_region(at, at->addresses[leader]);
    if (r == NULL) report_bad_access(at, leader, NULL);
    const bool is_local = r == &w->local;
    const uint64_t length = is_local ? stack_top(w, leader) : r->end - r->first;
    if (length < at->size) report_bad_access(at, leader, r);

    const uint64_t start = r->address, first = r->first, last = length - at->size,
                   low = at->alignment - 1;
    const uint64_t stride = is_local ? w->launch->kernel->local_bytes : 0;
    uint64_t good = 0;
    for (uint64_t lane = 0; lane < WARP_SIZE; lane++) {
        const uint64_t address = at->addresses[lane], offset = address - start;
        good |= (uint64_t)((offset - first <= last) & ((address & low) == 0)) << lane;
        at->offsets[lane] = offset;
    }
    for (uint64_t lane = 0; is_local && lane < WARP_SIZE; lane++)
        at->offsets[lane] += lane * stride;
    if ((good & LANE_BIT(leader)) == 0) report_bad_access(at, leader, r);
    at->lanes = at->pending & good;
    at->pending &= ~good;
    return true;
}

void access_lane(memory_access *at, warp *w, const instruction *in, uint32_t lane,
                 uint64_t generic_address, uint32_t size, uint32_t alignment, access_kind kind) {
    at->warp = w, at->in = in, at->kind = kind, at->pending = LANE_BIT(lane);
    at->size = size, at->alignment = alignment;
    for (int i = 0; i < WARP_SIZE; i++) at->addresses[i] = generic_address;
    access_next(at);
}
