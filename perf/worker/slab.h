/* Memory for one tensor of a benchmark, where the plug-in works: on its device, or on the host.
 * Unlike a conformance case's buffer it has no guards and no second copy, since it may be huge. */
#ifndef SEAM_PERF_WORKER_SLAB_H
#define SEAM_PERF_WORKER_SLAB_H

#include "harness/worker/device.h"

typedef struct slab {
    void *data; /* for the DLTensor */
    size_t size;
    size_t skip; /* unused bytes in front, which `size` leaves out */
    char *pages; /* the host's mapping, or NULL if `data` is the plug-in's */
    size_t mapped;
} slab;

/* With `on` NULL the slab is on the host, whatever the plug-in has. */
bool slab_allocate(slab *made, const device *on, size_t size, verdict *outcome);
bool slab_allocate_past(slab *made, const device *on, size_t skip, size_t size, verdict *outcome);
void slab_clear(slab *memory, const device *on);

/* Each of these adds the time of a transfer to `seconds`. On the host there is none. */
bool slab_write(const slab *to, const device *on, const void *bytes, double *seconds,
                verdict *outcome);

/* Returns the contents, which lie in the host slab `landing` if they had to be downloaded. */
char *slab_read(const slab *from, const device *on, slab *landing, double *seconds,
                verdict *outcome);

/* Fills it with garbage. */
bool slab_spoil(const slab *memory, const device *on, verdict *outcome);

/* Seconds on the host's steady clock. */
double host_seconds(void);

#endif
