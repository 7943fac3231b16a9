/* Writing a large output without reading it into the cache first. */
#ifndef OPENMP_STREAM_H
#define OPENMP_STREAM_H

#include "blocks/simd.h"

/* memcpy, with streaming stores if `stream`. It then prefetches as many bytes from `ahead`, so that
 * memory is read and written at the same time. */
void write_out(void *to, const void *from, int64_t bytes, bool stream, const void *ahead)
    PER_LEVEL(write_out);

#endif
