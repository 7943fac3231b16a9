/* What every kernel starts from: its arguments, its place in the grid, and access to elements.
 * The including file defines the type `params`.
 *
 * Types and conventions arrive as arguments, so few programs are built. For a large call the host
 * defines PINS as assignments of those same values, and the compiler folds every test on them. */
#include "../params/frame.h"

#define INLINE static inline __attribute__((always_inline))

/* One line of a tensor. */
typedef struct {
    global uchar *start;
    long step, pitch;
    format format;
} stream;

typedef struct {
    frame frame;
    params params;
    stream input, output, side_input, side_output;
    global uchar *scratch;
    local uchar *shared;
    int lane;    /* which of the work-group's lines */
    int slot;    /* which of that line's work-items */
    bool active; /* false in a lane past the last line, which only keeps the barriers company */
    long line;
    int packed; /* the lines in this work-item's pack; see words.cl */
    long chunk;
    long begin, end; /* the chunk's elements */
} task;

INLINE long locate(layout axes, long index) {
    long offset = 0;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        if (axis < axes.inner_axes) {
            const long rest = index / axes.extents[axis];
            offset += (index - rest * axes.extents[axis]) * axes.strides[axis];
            index = rest;
        }
    }
    return offset + index * axes.outer_stride;
}

INLINE stream open_stream(global uchar *buffer, view tensor, long line) {
    const long offset = tensor.byte_offset + locate(tensor.lines, line) * tensor.format.size;
    return (stream){buffer + offset, tensor.step, tensor.pitch, tensor.format};
}

/* The first line of a pack, and how many it has. */
INLINE long first_line(grid g, long pack, int *count) {
    *count = 1;
    if (PACK == 1) return pack;
    const long packs = (g.band + PACK - 1) / PACK, bands = pack / packs;
    const long before = (pack - bands * packs) * PACK;
    *count = g.full_packs ? PACK : min(g.band - before, (long)PACK);
    return bands * g.band + before;
}

#define TASK_ARGUMENTS                                                                             \
    frame given_frame, params given_params, global uchar *input, global uchar *output,             \
        global uchar *side_input, global uchar *side_output, global uchar *scratch,                \
        local ulong2 *shared
#define OPEN_TASK()                                                                                \
    open_task(given_frame, given_params, input, output, side_input, side_output, scratch, shared)

INLINE task open_task(TASK_ARGUMENTS) {
    task t;
    t.frame = given_frame;
    t.params = given_params;
    PINS;
    const uint id = get_local_id(0), lanes = t.frame.grid.lanes, span = t.frame.grid.span;
    /* Both counts are powers of two. */
    t.lane = t.frame.grid.across ? id & (lanes - 1) : id >> popcount(span - 1);
    t.slot = (t.frame.grid.across ? id >> popcount(lanes - 1) : id) & (span - 1);
    const long line = (long)get_group_id(0) * lanes + t.lane;
    t.active = line < t.frame.grid.lines;
    t.line = t.active ? line : 0;
    t.chunk = t.frame.grid.chunks == 1 ? 0 : t.frame.grid.first_chunk + get_group_id(1);
    t.begin = t.chunk * t.frame.grid.chunk;
    t.end = min(t.begin + t.frame.grid.chunk, t.frame.grid.length);
    const long first = first_line(t.frame.grid, t.line, &t.packed);
    t.input = open_stream(input, t.frame.input, first);
    t.output = open_stream(output, t.frame.output, first);
    t.side_input = open_stream(side_input, t.frame.side_input, first);
    t.side_output = open_stream(side_output, t.frame.side_output, first);
    t.scratch = scratch;
    t.shared = (local uchar *)shared;
    return t;
}

INLINE long tile_length(const task *t) { return t->frame.grid.span * t->frame.grid.items; }

/* Makes what a line's work-items wrote to local memory visible to each other. */
INLINE void meet_slots(void) {
    if (!ALONE) barrier(CLK_LOCAL_MEM_FENCE);
}

/* Work-items that have a column each go a tile at a time, or on a CPU one would run far down its
 * column before the next used the same cache lines. */
INLINE void keep_in_step(void) {
#if IN_STEP
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

/* Where the chunk stops, for this work-item. An idle lane has nothing to do. */
INLINE long own_end(const task *t) { return t->active ? t->end : t->begin; }

/* Where `count` elements from `start` stop within the chunk. An idle lane has none. */
INLINE long stop_of(const task *t, long start, long count) {
    return t->active ? min(start + count, t->end) : start;
}

/* The bits of the part that lies `offset` parts from the start, zero-extended. */
INLINE ulong bits_at(stream s, long offset) {
    if (s.format.size == 4) return ((global const uint *)s.start)[offset];
    if (s.format.size == 8) return ((global const ulong *)s.start)[offset];
    if (s.format.size == 2) return ((global const ushort *)s.start)[offset];
    return s.start[offset];
}

INLINE void set_bits_at(stream s, long offset, ulong bits) {
    if (s.format.size == 4) {
        ((global uint *)s.start)[offset] = bits;
    } else if (s.format.size == 8) {
        ((global ulong *)s.start)[offset] = bits;
    } else if (s.format.size == 2) {
        ((global ushort *)s.start)[offset] = bits;
    } else {
        s.start[offset] = bits;
    }
}

INLINE ulong load_bits(stream s, long i) { return bits_at(s, i * s.step); }
INLINE void store_bits(stream s, long i, ulong bits) { set_bits_at(s, i * s.step, bits); }

/* The bits of element `i`, or if the tensor is absent `i` itself. */
INLINE ulong bits_or_position(stream s, long i) { return s.format.size == 0 ? i : load_bits(s, i); }

INLINE void move_at(stream to, long to_offset, stream from, long from_offset) {
    set_bits_at(to, to_offset, bits_at(from, from_offset));
    if (from.format.parts == 2) set_bits_at(to, to_offset + 1, bits_at(from, from_offset + 1));
}

INLINE void move_element(stream to, long to_index, stream from, long from_index) {
    move_at(to, to_index * to.step, from, from_index * from.step);
}

INLINE ulong all_ones(format f) { return ULONG_MAX >> (64 - 8 * f.size); }
INLINE ulong magnitude(format f, ulong bits) { return f.infinity != 0 ? bits & ~f.sign : bits; }
INLINE bool is_nan(format f, ulong bits) {
    return f.infinity != 0 && magnitude(f, bits) > f.infinity;
}

/* One pattern for both zeros, and one for all NaNs. */
INLINE ulong canonical_bits(format f, ulong bits) {
    if (is_nan(f, bits)) return all_ones(f);
    return magnitude(f, bits) == 0 ? 0 : bits;
}
