/* Marks where runs of equal keys start, for the by-key operations.
 *
 * One bit per key is 32 or 64 times less for the later passes to read, serves every line of
 * values, and survives an output that lies over the keys. */
#include "params/fold.h"
typedef fold_params params;
#include "blocks/words.cl"

typedef run_mark partial;

INLINE partial identity(const task *t) { return (partial){0, 0}; }
INLINE partial join(const task *t, partial a, partial b) {
    return (partial){a.heads + b.heads, max(a.last_head, b.last_head)};
}

#include "blocks/group.cl"

/* The head bits of keys `first` to `first + 7`. */
INLINE uint head_bits(stream keys, long first, long length) {
    uint bits = 0;
    ulong previous = first > 0 ? load_bits(keys, first - 1) : ~load_bits(keys, 0);
#pragma unroll 1
    for (long i = first; i < min(first + 8, length); i++) {
        const ulong key = load_bits(keys, i);
        bits |= (uint)(key != previous) << (i - first);
        previous = key;
    }
    return bits;
}

INLINE partial note_heads(partial own, long first, uint bits) {
    const long last_head = (first + 31 - clz(bits)) & -(long)(bits != 0);
    return (partial){own.heads + popcount(bits), max(own.last_head, last_head)};
}

INLINE partial mark_byte(const task *t, partial own, long first) {
    const uint bits = head_bits(t->input, first, t->frame.grid.length);
    t->scratch[t->params.heads + (first >> 3)] = bits;
    return note_heads(own, first, bits);
}

#if ALONG == 8
/* Marks 32 keys, which have one before them. */
INLINE partial mark_four_bytes(const task *t, partial own, long first) {
    uint8 eights = 0;
    UNROLLED
    for (int i = 0; i < 32; i += 8) {
        const mask differ =
            load_words(t->input, first + i, 8) != load_words(t->input, first + i - 1, 8);
        eights |= as_uint8(convert_int8(differ)) & (uint8)(1, 2, 4, 8, 16, 32, 64, 128) << i;
    }
    const uint4 fours = eights.lo | eights.hi;
    const uint2 twos = fours.lo | fours.hi;
    const uint bits = twos.lo | twos.hi;
    for (int i = 0; i < 4; i++) t->scratch[t->params.heads + (first >> 3) + i] = bits >> 8 * i;
    return note_heads(own, first, bits);
}
#endif

kernel void mark_runs(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    partial own = identity(&t);
    long first = t.begin + 8 * t.slot;
#if ALONG == 8
    own = mark_byte(&t, own, first);
    for (first += 8; first + 32 <= t.end; first += 32) own = mark_four_bytes(&t, own, first);
#endif
    for (; first < t.end; first += 8 * t.frame.grid.span) own = mark_byte(&t, own, first);
    const partial total = group_reduce(&t, own);
    if (t.slot == 0) {
        global run_mark *mark = (global run_mark *)(t.scratch + t.params.marks) + t.chunk;
        mark->heads = total.heads;
        mark->last_head = total.last_head;
    }
}
