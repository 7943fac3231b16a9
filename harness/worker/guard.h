/* What surrounds a tensor and fills its gaps, and noticing when a kernel has changed it. */
#ifndef SEAM_WORKER_GUARD_H
#define SEAM_WORKER_GUARD_H

#include "harness/core/tensor.h"
#include "harness/worker/buffer.h"

typedef enum guard_style {
    GUARD_GARBAGE,
    GUARD_ZEROS,
    GUARD_ONES, /* every bit set: -1, or a NaN */
    GUARD_ECHO, /* copies of the neighbouring element */
    GUARD_PAGE, /* an unmapped page right after the last byte */
    GUARD_PAGE_BEFORE
} guard_style;

extern const char *const guard_names[];

/* Where a tensor's elements lie, in elements. */
typedef struct placement {
    int64_t strides[MAX_RANK];
    int64_t offset; /* of the lowest one, past an aligned address */
} placement;

/* The bytes from the lowest element to the highest, and how far into them element 0 lies. */
size_t placement_span(const tensor_desc *desc, const placement *place, size_t *origin);

fence guard_fence(guard_style style);

/* Fills with the style's value; for a style that has none, with garbage. */
void guard_fill(char *bytes, size_t size, guard_style style, uint64_t seed);

/* Writes what is never the right answer: `right`, with bits of every byte flipped. */
void guard_spoil(char *bytes, const char *right, size_t size, uint64_t seed);

/* Writes the whole of `sent`: the elements in their places, and guards everywhere else. */
void guard_embed(const buffer *in, const tensor *elements, const placement *place,
                 guard_style style, uint64_t seed);

/* Fails the verdict after a stray access, or if a margin has changed, or anything at all unless
 * `is_writable`. */
bool guard_check(const buffer *buf, const char *role, const char *name, size_t element_size,
                 bool is_writable, verdict *outcome);

#endif
