#include "blocks/stream.h"

#include "launch.h"

void write_out(void *to, const void *from, int64_t bytes, bool stream, const void *ahead) {
    char *target = to;
    const char *source = from;
    int64_t done = 0;
    /* Streaming pays only for whole cache lines, and a short write is largely partial ones. */
    if (stream && bytes >= STREAM_LEAST_BYTES) {
        done = least(bytes, (int64_t)(-(uintptr_t)to % CACHE_LINE));
        if (done != 0) memcpy(target, source, done);
        for (; done + CACHE_LINE <= bytes; done += CACHE_LINE) {
            prefetch(ahead, done);
#pragma GCC unroll 4
            for (int64_t i = 0; i < CACHE_LINE; i += VECTOR_BYTES) {
                store_raw(target + done + i, load_raw(source + done + i), true);
            }
        }
    }
    if (done != bytes) memcpy(target + done, source + done, bytes - done);
}
