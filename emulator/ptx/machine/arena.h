/* Memory that lasts for one launch. It is kept for the next, since fresh pages cost more than a
 * small kernel does. */
#ifndef SEAM_PTX_ARENA_H
#define SEAM_PTX_ARENA_H

#include <stddef.h>

/* Aligned to a cache line, and zeroed. */
void *arena_take(size_t bytes);
#define ARENA_NEW(type, count) ((type *)arena_take(sizeof(type) * (count)))

/* The same, for what will be written before it is read. */
void *arena_take_dirty(size_t bytes);

void arena_reset(void);

#endif
