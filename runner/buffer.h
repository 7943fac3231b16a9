/* Memory for one tensor of a call, with a margin on each side. It is kept from case to case. */
#ifndef SEAM_RUNNER_BUFFER_H
#define SEAM_RUNNER_BUFFER_H

#include "runner/device.h"

/* Host pages with unmapped ones on both sides. */
typedef struct arena {
    char *start;
    size_t capacity;
} arena;

typedef enum fence { FENCE_NONE, FENCE_AFTER, FENCE_BEFORE } fence;

/* Offsets in bytes from the start of a buffer. */
typedef struct extent {
    size_t base;  /* where the tensor's `data` points */
    size_t first; /* the lowest byte of any element */
    size_t end;   /* just past the highest */
    size_t size;
    fence fence; /* which side touches an unmapped page */
} extent;

typedef struct buffer {
    extent extent;
    char *sent; /* what goes to the plug-in */
    char *seen; /* what came back */
    void *data; /* for the DLTensor */

    arena staging, host;
    void *memory; /* the plug-in's allocation */
    size_t memory_size;
    bool is_disposable;
} buffer;

/* Lays out `span` bytes that start `offset` bytes past an aligned address. */
extent extent_plan(const device *on, size_t span, size_t offset, fence side);

/* Makes `sent` ready to be written. */
bool buffer_prepare(buffer *of, extent planned, verdict *outcome);

/* Moves `sent` to where the plug-in works, and sets `data`. */
bool buffer_send(buffer *of, const device *on, verdict *outcome);

/* Sets `seen`. */
bool buffer_fetch(buffer *of, const device *on, verdict *outcome);

void buffer_clear(buffer *of, const device *on);

#endif
