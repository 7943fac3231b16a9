/* What differs between instruction sets. The portable level uses no intrinsics. The AVX-512 level
 * is the AVX2 source compiled again: its `omp simd` loops widen to 64 bytes, and its explicit
 * vectors stay at 32 and gain masks, registers and 64-bit arithmetic. */
#ifndef OPENMP_SIMD_H
#define OPENMP_SIMD_H

#include "tuning.h"

#include <stdbool.h>
#include <string.h>

#ifdef __AVX2__
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

/* Built-ins, because <immintrin.h> takes longer to compile than most files here. */
#if !defined(__AVX2__)
#define STORE_STREAMING(to, x) (*(to) = (x))
#elif defined(__clang__)
#define STORE_STREAMING(to, x) __builtin_nontemporal_store(x, to)
#else
#define STORE_STREAMING(to, x) __builtin_ia32_movntdq256(to, x)
#endif

/* Follows the declaration of anything compiled once per level, to keep the copies apart. */
#define PER_LEVEL(name) __asm__(#name "_" LEVEL_NAME)

/* For a function that its callers specialise with constant arguments. */
#define SPECIALISED static inline __attribute__((always_inline))

/* A template (*.inc) is included once per SUFFIX, and names its functions through NAMED. */
#define NAMED(name) JOIN(name, SUFFIX)
#define JOIN(name, suffix) JOIN_EXPANDED(name, suffix)
#define JOIN_EXPANDED(name, suffix) name##_##suffix

typedef long long raw_vector __attribute__((vector_size(VECTOR_BYTES)));

/* A tile of any type. The slack takes a halo, or the last whole-vector store of a packing loop. */
typedef struct tile_buffer {
    _Alignas(CACHE_LINE) char bytes[TILE_BYTES + CACHE_LINE];
} tile_buffer;

static inline raw_vector load_raw(const void *from) {
    raw_vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

static inline bool is_vector_aligned(const void *address) {
    return (uintptr_t)address % VECTOR_BYTES == 0;
}

/* A streaming store skips the read of a line that it will overwrite. It must be aligned. */
static inline void store_raw(void *to, raw_vector x, bool stream) {
    if (stream) {
        STORE_STREAMING((raw_vector *)to, x);
    } else {
        memcpy(to, &x, sizeof x);
    }
}

/* The length of each of READ_STREAMS stretches that cover most of `count` elements. A long one
 * is an odd number of cache lines, so that the streams do not compete for one set of the cache. */
static inline int64_t stream_length(int64_t count, int64_t size) {
    const int64_t lines = count * size / CACHE_LINE / READ_STREAMS;
    return (lines > 64 ? (lines - 1) | 1 : lines) * (CACHE_LINE / size);
}

/* An address to prefetch, which may lie outside any object. */
static inline const char *beyond(const void *base, int64_t bytes) {
    return (const char *)((uintptr_t)base + (uintptr_t)bytes);
}

static inline void prefetch(const void *base, int64_t bytes) {
    __builtin_prefetch(beyond(base, bytes), 0, 2);
}

#endif
