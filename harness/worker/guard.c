#include "harness/worker/guard.h"

#include "harness/core/random.h"
#include "harness/worker/stray.h"

const char *const guard_names[] = {"garbage", "zeros", "ones", "echo", "page", "page_before", NULL};

enum { NOISE_SIZE = 4096, NOISE_STARTS = 251 };

/* Bit 6 of each byte is set. As a float that is a large number, and flipping it moves any float
 * to another exponent, so a NaN never stays one. */
static const char *noise(uint64_t seed) {
    static char bytes[NOISE_SIZE + NOISE_STARTS];
    if (bytes[0] == 0) {
        for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (char)(random_at(0, i) | 0x41);
    }
    return bytes + seed % NOISE_STARTS;
}

size_t placement_span(const tensor_desc *desc, const placement *place, size_t *origin) {
    int64_t below = 0, above = 0;
    for (int axis = 0; axis < desc->rank; axis++) {
        const int64_t reach = (desc->shape[axis] - 1) * place->strides[axis];
        *(reach < 0 ? &below : &above) += ABS(reach);
    }
    const size_t size = desc_count(desc) ? seam_type_size(desc->type) : 0;
    *origin = (size_t)below * size;
    return (size_t)(below + above + 1) * size;
}

fence guard_fence(guard_style style) {
    if (style == GUARD_PAGE) return FENCE_AFTER;
    return style == GUARD_PAGE_BEFORE ? FENCE_BEFORE : FENCE_NONE;
}

void guard_fill(char *bytes, size_t size, guard_style style, uint64_t seed) {
    if (style == GUARD_ZEROS || style == GUARD_ONES) {
        memset(bytes, style == GUARD_ONES ? 0xFF : 0, size);
        return;
    }
    for (size_t done = 0; done < size; done += NOISE_SIZE) {
        memcpy(bytes + done, noise(seed), MIN(size - done, NOISE_SIZE));
    }
}

void guard_spoil(char *restrict bytes, const char *restrict right, size_t size, uint64_t seed) {
    const char *flips = noise(seed);
    for (size_t done = 0; done < size; done += NOISE_SIZE) {
        const size_t count = MIN(size - done, NOISE_SIZE);
        for (size_t i = 0; i < count; i++) bytes[done + i] = (char)(right[done + i] ^ flips[i]);
    }
}

static void copy_element(char *to, const char *from, size_t size) {
    switch (size) { /* constant sizes become single moves */
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    default: memcpy(to, from, 16);
    }
}

/* Writes each element at its place, counted from `origin`. */
static void scatter(char *origin, const tensor *elements, const placement *place) {
    if (elements->desc.rank == 0) {
        memcpy(origin, elements->data, desc_bytes(&elements->desc));
        return;
    }
    tensor_desc shape = elements->desc;
    placement strides = *place;
    const DLTensor placed = {.ndim = shape.rank, .shape = shape.shape, .strides = strides.strides};
    const int last = shape.rank - 1;
    const int64_t size = (int64_t)seam_type_size(shape.type), length = shape.shape[last];
    const char *next = elements->data;
    for (int64_t row = 0, rows = seam_line_count(&placed, last); row < rows; row++) {
        char *to = origin + seam_line_offset(&placed, last, row) * size;
        if (place->strides[last] == 1) {
            memcpy(to, next, (size_t)(length * size));
        } else {
            for (int64_t i = 0; i < length; i++) {
                copy_element(to + i * place->strides[last] * size, next + i * size, (size_t)size);
            }
        }
        next += length * size;
    }
}

static void echo_into_margins(const buffer *in, size_t size) {
    const buffer_offsets *at = &in->offsets;
    for (size_t to = at->first; to >= size; to -= size) {
        copy_element(in->sent + to - size, in->sent + at->first, size);
    }
    for (size_t to = at->end; to + size <= at->size; to += size) {
        copy_element(in->sent + to, in->sent + at->end - size, size);
    }
}

void guard_embed(const buffer *in, const tensor *elements, const placement *place,
                 guard_style style, uint64_t seed) {
    size_t origin = 0;
    const size_t span = placement_span(&elements->desc, place, &origin);
    const size_t size = seam_type_size(elements->desc.type);
    char *zero = in->sent + in->offsets.first + origin;
    guard_fill(in->sent, in->offsets.size, style, seed);
    if (span == 0) return;
    if (style == GUARD_ECHO && span != desc_bytes(&elements->desc)) { /* into the gaps */
        if (in->offsets.first >= size) scatter(zero - size, elements, place);
        scatter(zero + size, elements, place);
    }
    scatter(zero, elements, place);
    if (style == GUARD_ECHO) echo_into_margins(in, size);
}

/* The first offset from `from` to `to` at which the buffer changed, or `to`. */
static size_t first_change(const buffer *buf, size_t from, size_t to) {
    if (memcmp(buf->sent + from, buf->seen + from, to - from) == 0) return to;
    while (from < to && buf->sent[from] == buf->seen[from]) from++;
    return from;
}

bool guard_check(const buffer *buf, const char *role, const char *name, size_t element_size,
                 bool is_writable, verdict *outcome) {
    if (!stray_settle(outcome)) return false;
    const buffer_offsets *at = &buf->offsets;
    size_t changed = first_change(buf, at->end, at->size);
    if (changed < at->size) {
        return verdict_set(outcome, STATUS_FAIL, "wrote past the end of %s %s, at end + %zu", role,
                           name, (changed - at->end) / element_size);
    }
    changed = first_change(buf, 0, at->first);
    if (changed < at->first) {
        return verdict_set(outcome, STATUS_FAIL, "wrote before the start of %s %s, at start - %zu",
                           role, name, (at->first - changed + element_size - 1) / element_size);
    }
    changed = is_writable ? at->end : first_change(buf, at->first, at->end);
    return changed == at->end ||
           verdict_set(outcome, STATUS_FAIL, "wrote to the read-only %s %s, at start + %zu", role,
                       name, (changed - at->first) / element_size);
}
