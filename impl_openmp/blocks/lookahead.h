/* Keeps memory busy while a kernel computes on what is in the cache, by spreading the prefetches
 * for its next input evenly over its steps. */
#ifndef OPENMP_LOOKAHEAD_H
#define OPENMP_LOOKAHEAD_H

#include "blocks/simd.h"
#include "launch.h"

/* Up to two stretches of memory that will be read soon. */
typedef struct lookahead {
    const char *start[2];
    int64_t bytes[2];
} lookahead;

typedef struct prefetcher {
    const char *next[2];
    int64_t stride[2];
    int64_t per_step;
} prefetcher;

static inline prefetcher spread_over(lookahead ahead, int64_t steps) {
    const int64_t longer = most(ahead.bytes[0], ahead.bytes[1]);
    /* An absent stretch stays at some address that is mapped, since any other would be slow. */
    static const char idle;
    if (longer == 0 || steps == 0) return (prefetcher){{&idle, &idle}, {0, 0}, 1};
    const int64_t per_step = divide_up(longer, steps * CACHE_LINE);
    return (prefetcher){
        {ahead.bytes[0] != 0 ? ahead.start[0] : &idle,
         ahead.bytes[1] != 0 ? ahead.start[1] : &idle},
        {divide_up(ahead.bytes[0], steps * per_step), divide_up(ahead.bytes[1], steps * per_step)},
        per_step};
}

SPECIALISED void prefetch_once(prefetcher *ahead) {
    prefetch(ahead->next[0], 0);
    prefetch(ahead->next[1], 0);
    ahead->next[0] = beyond(ahead->next[0], ahead->stride[0]);
    ahead->next[1] = beyond(ahead->next[1], ahead->stride[1]);
}

/* Leaner, for a single stretch and at least one step for each of its cache lines. */
SPECIALISED void prefetch_first(prefetcher *ahead) {
    prefetch(ahead->next[0], 0);
    ahead->next[0] = beyond(ahead->next[0], ahead->stride[0]);
}

SPECIALISED void prefetch_step(prefetcher *ahead) {
    prefetch_once(ahead);
    for (int64_t i = 1; __builtin_expect(i < ahead->per_step, 0); i++) prefetch_once(ahead);
}

#endif
