#include "emulator/ptx/machine/arena.h"

#include "emulator/ptx/error.h"

enum { CHUNK_BYTES = 16 << 20, KEPT_CHUNKS = 16, LINE_BYTES = 64 };

static GPtrArray *chunks, *oversized;
static size_t chunks_in_use, bytes_left;
static char *next;

static char *line_start(char *bytes) { return bytes + (-(uintptr_t)bytes & (LINE_BYTES - 1)); }

void *arena_take_dirty(size_t bytes) {
    if (chunks == NULL) {
        chunks = g_ptr_array_new_with_free_func(g_free);
        oversized = g_ptr_array_new_with_free_func(g_free);
    }
    bytes = round_up(bytes + 1, LINE_BYTES);
    if (bytes > CHUNK_BYTES / 4) {
        g_ptr_array_add(oversized, g_malloc(bytes + LINE_BYTES));
        return line_start(oversized->pdata[oversized->len - 1]);
    }
    if (bytes > bytes_left) {
        if (chunks_in_use == chunks->len)
            g_ptr_array_add(chunks, g_malloc(CHUNK_BYTES + LINE_BYTES));
        next = line_start(chunks->pdata[chunks_in_use++]);
        bytes_left = CHUNK_BYTES;
    }
    bytes_left -= bytes;
    next += bytes;
    return next - bytes;
}

void *arena_take(size_t bytes) { return memset(arena_take_dirty(bytes), 0, bytes); }

void arena_reset(void) {
    if (chunks == NULL) return;
    g_ptr_array_set_size(oversized, 0);
    g_ptr_array_set_size(chunks, MIN(chunks->len, KEPT_CHUNKS));
    chunks_in_use = bytes_left = 0;
}
