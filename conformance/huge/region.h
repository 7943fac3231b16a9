/* Memory for one huge tensor, wherever the plug-in works. It is only ever touched a chunk at a
 * time, so the harness holds no second copy. */
#ifndef SEAM_CONFORMANCE_HUGE_REGION_H
#define SEAM_CONFORMANCE_HUGE_REGION_H

#include "conformance/huge/formula.h"
#include "harness/worker/device.h"

typedef struct region {
    const device *on;
    void *data;  /* for the DLTensor */
    size_t size; /* not counting the guard that follows */
} region;

/* Each of these is true on success, and otherwise sets the verdict. `name` is for messages. */

bool region_open(region *made, const device *on, size_t size, verdict *outcome);
bool region_read(const region *area, size_t offset, size_t size, void *to, verdict *outcome);
bool region_write(const region *area, size_t offset, size_t size, const void *from,
                  verdict *outcome);

/* Fills `size` bytes with what no formula gives throughout. */
bool region_spoil(const region *area, size_t offset, size_t size, verdict *outcome);

bool region_fill(const region *area, const sheet *with, verdict *outcome);

/* Compares the first `valid` positions of every line. `shape` is for the message. */
bool region_compare(const region *area, const sheet *with, int64_t valid, const char *name,
                    const tensor_desc *shape, verdict *outcome);

bool region_check_guard(const region *area, const char *name, verdict *outcome);

void region_close(region *area);

#endif
