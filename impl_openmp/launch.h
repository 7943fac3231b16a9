/* How one call runs: the threads that it may use, and its tuning. */
#ifndef OPENMP_LAUNCH_H
#define OPENMP_LAUNCH_H

#include "tuning.h"

#include <stdbool.h>

typedef struct launch {
    int threads;
    const tuning *tuning;
} launch;

static inline int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t divide_up(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline int64_t round_up(int64_t a, int64_t b) { return divide_up(a, b) * b; }

/* Streams of an odd length do not compete for one set of the cache. */
static inline int64_t odd_if_many(int64_t count) { return count > 8 ? (count - 1) | 1 : count; }

/* The number of bits that `x` needs: 0 for 0. */
static inline int bit_width(uint64_t x) { return x == 0 ? 0 : 64 - __builtin_clzll(x); }

/* The threads to ask for, for work that takes as long as copying `bytes`. */
static inline int threads_for(const launch *how, int64_t bytes) {
    if (how->tuning->thread_bytes == 0) return how->threads;
    return (int)most(1, least(how->threads, bytes / how->tuning->thread_bytes));
}

/* Whether `jobs` equal jobs keep all the threads busy without being split. */
static inline bool shares_evenly(int64_t jobs, int threads) {
    return jobs >= (int64_t)EVEN_SHARES * threads || jobs % threads == 0;
}

static inline bool should_stream(const launch *how, int64_t output_bytes) {
    return output_bytes >= how->tuning->stream_bytes;
}

#endif
