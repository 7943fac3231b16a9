/* The first argument of every kernel: where the tensors lie and how the work is split.
 * The files in this folder are compiled by both the host and the device. All their fields are
 * 64 bits wide, so the two compilers agree on the layout. */
#ifndef PARAMS_FRAME_H
#define PARAMS_FRAME_H

#ifdef __OPENCL_VERSION__
typedef long i64;
typedef ulong u64;
#else
#include <stdint.h>
typedef int64_t i64;
typedef uint64_t u64;
#endif

/* An element type as data, which lets one kernel serve them all. */
typedef struct format {
    i64 size;     /* of one part, in bytes */
    i64 parts;    /* 2 for a complex type, else 1 */
    u64 sign;     /* the sign bit; 0 for an unsigned type */
    u64 infinity; /* the bits of +inf; 0 for an integer type */
} format;

/* Maps a row-major index to an offset. Axes are listed innermost first, merged where possible. */
typedef struct layout {
    i64 inner_axes;
    i64 extents[3];
    i64 strides[3];
    i64 outer_stride;
} layout;

/* A tensor as a set of lines. Strides count parts. */
typedef struct view {
    format format;
    i64 byte_offset;
    i64 step;  /* between the elements of a line */
    i64 pitch; /* between neighbouring lines */
    layout lines;
} view;

/* A work-group takes one chunk of `lanes` lines. Each line gets `span` of its work-items, which
 * pass over the chunk one tile of span * items elements at a time. */
typedef struct grid {
    i64 lines;
    i64 length;
    i64 lanes;
    i64 span;
    i64 items;
    i64 across; /* neighbouring work-items take neighbouring lines, as memory runs that way */
    i64 chunk;
    i64 chunks;
    i64 first_chunk; /* of this launch */
    /* Where a work-item takes a pack of lines, `lines` counts packs. They are cut from bands of
     * this many lines, each a pitch from the next. */
    i64 band;
    i64 full_packs; /* no band ends in part of a pack */
} grid;

typedef struct frame {
    grid grid;
    view input;
    view output;
    view side_input; /* keys, or whatever else goes with the main tensor */
    view side_output;
    i64 totals;      /* where in scratch the passes hand over their partial results */
    i64 total_count; /* for each line */
} frame;

/* A work-group scan rakes rows of this many partial results, padded by one against bank
 * conflicts. This "spine" lies at the start of local memory. */
enum { RAKE = 16 };
#define SPINE_SLOTS(work_items) (((work_items) + (work_items) / RAKE + 2) / 2 * 2)

/* The elements between the tiles of two lanes: odd, again because of the banks. */
#define TILE_PITCH(grid) ((grid).span * (grid).items | 1)

#endif
