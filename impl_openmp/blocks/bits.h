/* One bit per element, eight to a byte from the low end: making such marks, and packing by them. */
#ifndef OPENMP_BITS_H
#define OPENMP_BITS_H

#include "blocks/simd.h"

static inline bool bit_at(const uint8_t *bits, int64_t i) { return bits[i >> 3] >> (i & 7) & 1; }

/* These three clear the unused bits of their last byte. */
void mark_nonzero(uint8_t *bits, const uint8_t *flags, int64_t count) PER_LEVEL(mark_nonzero);

/* Marks each key that differs from the next, so it reads count + 1 keys, of 4 or 8 bytes. */
void mark_changes(uint8_t *bits, const void *keys, int64_t count, int64_t size)
    PER_LEVEL(mark_changes);

/* Marks the numbers from `begin` up to `end`, which is left out. */
void mark_within(uint8_t *bits, const int64_t *numbers, int64_t count, int64_t begin, int64_t end)
    PER_LEVEL(mark_within);

int64_t count_marks(const uint8_t *bits, int64_t count) PER_LEVEL(count_marks);

/* The position of the last mark, or -1. */
int64_t last_mark(const uint8_t *bits, int64_t count) PER_LEVEL(last_mark);

/* Writes the position after each mark, and returns how many. `ends` needs room for eight more. */
int64_t list_marks(uint16_t *ends, const uint8_t *bits, int64_t count) PER_LEVEL(list_marks);

/* Copies the marked elements, of any `size`, and returns how many. `to` needs room for `count`,
 * and may be `from`. */
int64_t pack_marked(void *to, const void *from, const uint8_t *bits, int64_t count, int64_t size)
    PER_LEVEL(pack_marked);

#endif
