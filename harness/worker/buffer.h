/* Memory for one tensor of a call, with a margin on each side. It is kept from case to case. */
#ifndef SEAM_WORKER_BUFFER_H
#define SEAM_WORKER_BUFFER_H

#include "harness/worker/device.h"

/* Host pages with unmapped ones on both sides. */
typedef struct arena {
    char *start;
    size_t capacity;
    size_t unmapped; /* bytes on each side */
} arena;

typedef enum fence { FENCE_NONE, FENCE_AFTER, FENCE_BEFORE } fence;

/* Offsets in bytes from the start of a buffer. */
typedef struct buffer_offsets {
    size_t base;  /* where the tensor's `data` points */
    size_t first; /* the lowest byte of any element */
    size_t end;   /* just past the highest */
    size_t size;
    fence fence; /* which side touches an unmapped page */
} buffer_offsets;

typedef struct buffer {
    buffer_offsets offsets;
    char *sent; /* what goes to the plug-in */
    char *seen; /* what came back */
    void *data; /* for the DLTensor */

    char label[TENSOR_LABEL_SIZE]; /* such as "input values" */
    size_t element_size;

    arena staging, host;
    void *memory; /* the plug-in's allocation */
    size_t memory_size;
    bool is_disposable;
} buffer;

/* Lays out `span` bytes that start `offset` bytes past an aligned address. */
buffer_offsets buffer_offsets_plan(const device *on, size_t span, size_t offset, fence side);

/* Says what it holds, for the message about a stray access. */
void buffer_label(buffer *buf, const char *role, const char *name, size_t element_size);

/* Makes `sent` ready to be written. */
bool buffer_prepare(buffer *buf, buffer_offsets planned, verdict *outcome);

/* Moves `sent` to where the plug-in works, and sets `data`. */
bool buffer_send(buffer *buf, const device *on, verdict *outcome);

/* Sets `seen`. */
bool buffer_fetch(buffer *buf, const device *on, verdict *outcome);

void buffer_clear(buffer *buf, const device *on);

#endif
