/* Unset bytes in memory, and their way to and from registers. */
#include "emulator/ptx/checks/unset.h"

void unset_spoil(region *r, uint64_t offset, uint64_t size) {
    fill_with_poison(r->bytes + offset, size);
    if (r->marks != NULL) region_set_marks(r, offset, size, MARK_NEVER_WRITTEN);
}

static bool is_host_visible(const region *r) {
    return r->kind == REGION_MANAGED || r->kind == REGION_PINNED;
}

static inline bool any_mark(const mark *marks, uint32_t count) {
    if (count < 4) return (marks[0] | marks[count - 1] | marks[count / 2]) != 0;
    uint64_t any = read_value((const uint8_t *)(marks + count - 4), 8);
    for (uint32_t i = 0; i + 4 < count; i += 4) any |= read_value((const uint8_t *)(marks + i), 8);
    return any != 0;
}

/* The host's writes are not seen, but they leave something other than poison. */
static void notice_host_writes(const region *r, uint64_t offset, uint64_t size) {
    const uint32_t poison = (uint32_t)POISON;
    for (uint64_t word = offset / 4 * 4; word < offset + size; word += 4) {
        const uint64_t length = MIN(4, r->size - word);
        if (length == 4 && memcmp(r->bytes + word, &poison, 4) == 0) continue;
        for (uint64_t i = word; i < word + length; i++) {
            if (r->marks[i] == MARK_NEVER_WRITTEN) r->marks[i] = MARK_SET;
        }
    }
}

/* The usual answer, with no branch for each lane. Inlined with each size as a constant. */
static inline bool are_all_set(const memory_access *at, uint32_t size) {
    const uint8_t *marks = (const uint8_t *)at->region->marks;
    const uint32_t length = size * sizeof(mark), step = MIN(length, 8);
    uint64_t any = 0;
    if (at->lanes == ALL_LANES) {
        for (int lane = 0; lane < WARP_SIZE; lane++) {
            for (uint32_t i = 0; i < length; i += step)
                any |= read_value(marks + at->offsets[lane] * sizeof(mark) + i, step);
        }
    }
    return at->lanes == ALL_LANES && any == 0;
}

lane_mask unset_lanes_read(const memory_access *at) {
    const region *r = at->region;
    if (r->marks == NULL || !settings.finds_unset) return 0;
    const uint32_t size = at->size;
    if (size == 4    ? are_all_set(at, 4)
        : size == 8  ? are_all_set(at, 8)
        : size == 16 ? are_all_set(at, 16)
        : size == 2  ? are_all_set(at, 2)
                     : size == 1 && are_all_set(at, 1))
        return 0;
    lane_mask found = 0;
    FOR_LANES(lane, at->lanes) {
        const mark *marks = r->marks + at->offsets[lane];
        if (!any_mark(marks, at->size)) continue;
        if (is_host_visible(r)) notice_host_writes(r, at->offsets[lane], at->size);
        if (any_mark(marks, at->size)) found |= LANE_BIT(lane);
    }
    return found;
}

unset_value unset_read(const memory_access *at, uint32_t lane, uint32_t offset, uint32_t width) {
    const mark *marks = at->region->marks + at->offsets[lane] + offset;
    unset_value value = {0};
    for (uint32_t i = 0; i < width; i++) {
        if (marks[i] == MARK_SET) continue;
        value.bits |= UINT64_C(0xFF) << 8 * i;
        value.origin = MAX(value.origin, marks[i]);
    }
    value.origin = origin_read(at, value.origin);
    return value;
}

void unset_write(const memory_access *at, uint32_t lane, uint32_t offset, uint32_t width,
                 unset_value value) {
    region *r = at->region;
    value.bits &= low_bits(8 * width);
    if (r->marks == NULL && value.bits == 0) return;
    if (r->marks == NULL) region_set_marks(r, 0, 0, MARK_NEVER_WRITTEN);
    if (value.bits != 0 && r->kind < REGION_SHARED && value.origin != MARK_NEVER_WRITTEN) {
        value.origin = origin_stored(at->warp, at->in, value.origin);
        r->holds_unset_results = true;
    }
    mark *marks = r->marks + at->offsets[lane] + offset;
    for (uint32_t i = 0; i < width; i++)
        marks[i] = (value.bits >> 8 * i & 0xFF) != 0 ? value.origin : MARK_SET;
}

void unset_after_load(const memory_access *at, const type_facts *type) {
    const instruction *in = at->in;
    unset_clear_results(at->warp, in, at->lanes);
    const uint32_t width = type->bits / 8;
    FOR_LANES(lane, unset_lanes_read(at)) {
        for (int i = 0; i < in->result_count; i++) {
            unset_value value = unset_read(at, lane, i * width, width);
            value.bits = extend(value.bits, type);
            unset_put(at->warp, &in->results[i], lane, value);
        }
    }
}

/* A structure's padding is copied along with its fields, so a store of integers of which only some
 * are unset is not held to be a wrong result. Its bytes stay unset for kernels that read them. */
static bool may_be_padding(const memory_access *at, uint32_t lane, const operand *values, int count,
                           uint32_t width) {
    if (at->region->kind >= REGION_SHARED || type_of(at->in, 0)->kind == KIND_FLOAT) return false;
    for (int i = 0; i < count; i++) {
        if ((unset_get(at->warp, &values[i], lane).bits & 0xFF) == 0) return count * width > 4;
    }
    return false;
}

static inline void mark_as_set(const memory_access *at, uint32_t size) {
    mark *marks = at->region->marks;
    FOR_LANES(lane, at->lanes) memset(marks + at->offsets[lane], MARK_SET, size * sizeof(mark));
}

void unset_after_store(const memory_access *at, const operand *values, int count, uint32_t width) {
    lane_mask spoiled = 0;
    for (int i = 0; i < count; i++) spoiled |= unset_lanes(at->warp, &values[i]) & at->lanes;
    switch (at->region->marks != NULL ? at->size : 0) {
    case 0: break;
    case 1: mark_as_set(at, 1); break;
    case 4: mark_as_set(at, 4); break;
    case 8: mark_as_set(at, 8); break;
    case 16: mark_as_set(at, 16); break;
    default: mark_as_set(at, at->size);
    }
    FOR_LANES(lane, spoiled) {
        const bool is_padding = may_be_padding(at, lane, values, count, width);
        for (int i = 0; i < count; i++) {
            unset_value value = unset_get(at->warp, &values[i], lane);
            if (is_padding) value.origin = MARK_NEVER_WRITTEN;
            unset_write(at, lane, i * width, width, value);
        }
    }
}
