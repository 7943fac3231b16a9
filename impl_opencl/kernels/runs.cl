/* Marks where runs of equal keys start, for the by-key operations.
 *
 * One bit per key is 32 or 64 times less for the later passes to read, serves every line of
 * values, and survives an output that lies over the keys. */
#include "params/fold.h"
typedef fold_params params;
#include "blocks/task.cl"

typedef run_mark partial;

INLINE partial identity(const task *t) { return (partial){0, 0}; }
INLINE partial join(const task *t, partial a, partial b) {
    return (partial){a.heads + b.heads, max(a.last_head, b.last_head)};
}

#include "blocks/group.cl"

/* The head bits of keys `first` to `first + 7`. */
INLINE uint head_bits(stream keys, long first, long length) {
#ifdef VECTOR_KEYS
    if (first > 0 && first + 8 <= length) {
        global const uint *at = (global const uint *)keys.start + first;
        const int8 bits =
            (vload8(0, at) != vload8(0, at - 1)) & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
        const int4 fours = bits.lo | bits.hi;
        const int2 twos = fours.lo | fours.hi;
        return twos.lo | twos.hi;
    }
#endif
    uint bits = 0;
    ulong previous = first > 0 ? load_bits(keys, first - 1) : ~load_bits(keys, 0);
    for (long i = first; i < min(first + 8, length); i++) {
        const ulong key = load_bits(keys, i);
        bits |= (uint)(key != previous) << (i - first);
        previous = key;
    }
    return bits;
}

kernel void mark_runs(TASK_ARGUMENTS) {
    const task t = OPEN_TASK();
    partial own = identity(&t);
    for (long first = t.begin + 8 * t.slot; first < t.end; first += 8 * t.frame.grid.span) {
        const uint bits = head_bits(t.input, first, t.frame.grid.length);
        t.scratch[t.params.heads + (first >> 3)] = bits;
        own.heads += popcount(bits);
        own.last_head = max(own.last_head, (first + 31 - clz(bits)) & -(long)(bits != 0));
    }
    const partial total = group_reduce(&t, own);
    if (t.slot == 0) {
        global run_mark *mark = (global run_mark *)(t.scratch + t.params.marks) + t.chunk;
        mark->heads = total.heads;
        mark->last_head = total.last_head;
    }
}
