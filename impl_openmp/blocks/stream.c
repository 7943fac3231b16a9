#include "blocks/stream.h"

/* Streaming pays only for whole cache lines, and a short write may be largely partial ones. */
static bool is_worth_streaming(const void *to, int64_t bytes) {
    return bytes >= STREAM_LEAST_BYTES || ((uintptr_t)to | (uintptr_t)bytes) % CACHE_LINE == 0;
}

void write_out(void *to, const void *from, int64_t bytes, bool stream, const void *ahead) {
    char *target = to;
    const char *source = from;
    int64_t done = 0;
    if (stream && is_worth_streaming(to, bytes)) {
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

void write_rectangle(void *to, pitch to_step, const void *from, int64_t from_pitch, int64_t rows,
                     int64_t columns, int64_t size, bool stream) {
    if (!stream || to_step.column != 1 || !is_worth_streaming(to, columns * size)) {
        copy_rectangle(to, to_step, from, (pitch){from_pitch, 1}, rows, columns, size);
        return;
    }
    for (int64_t row = 0; row < rows; row++) {
        const char *source = (const char *)from + row * from_pitch * size;
        write_out((char *)to + row * to_step.row * size, source, columns * size, true, source);
    }
}
