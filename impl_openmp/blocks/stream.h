/* Writing a large output without reading it into the cache first. */
#ifndef OPENMP_STREAM_H
#define OPENMP_STREAM_H

#include "blocks/strided.h"

/* memcpy, with streaming stores if `stream`. It then prefetches as many bytes from `ahead`, so that
 * memory is read and written at the same time. */
void write_out(void *to, const void *from, int64_t bytes, bool stream, const void *ahead)
    PER_LEVEL(write_out);

/* copy_rectangle from dense rows that start `from_pitch` elements apart, streaming where it can. */
void write_rectangle(void *to, pitch to_step, const void *from, int64_t from_pitch, int64_t rows,
                     int64_t columns, int64_t size, bool stream) PER_LEVEL(write_rectangle);

#endif
