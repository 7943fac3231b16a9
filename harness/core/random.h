/* Seeded randomness that is the same on every machine, in every release. Case ids depend on it. */
#ifndef SEAM_CORE_RANDOM_H
#define SEAM_CORE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Number `index` of the SplitMix64 stream that starts at `seed`. It needs no state, so a shorter
 * tensor is a prefix of a longer one. */
static inline uint64_t random_at(uint64_t seed, uint64_t index) {
    uint64_t z = seed + (index + 1) * UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* Maps random bits to 0 ... count - 1, by their upper end. */
static inline uint64_t random_scale(uint64_t bits, uint64_t count) {
    return (uint64_t)((unsigned __int128)bits * count >> 64);
}

/* Maps random bits to [0, 1). */
static inline double random_unit(uint64_t bits) { return (double)(int64_t)(bits >> 11) * 0x1p-53; }

static inline uint64_t text_digest(uint64_t digest, const char *text) {
    do digest = random_at(digest, (unsigned char)*text);
    while (*text++);
    return digest;
}

typedef struct rng {
    uint64_t seed, used;
} rng;

static inline uint64_t rng_bits(rng *random) { return random_at(random->seed, random->used++); }

static inline int64_t rng_below(rng *random, int64_t count) {
    return (int64_t)random_scale(rng_bits(random), (uint64_t)count);
}

/* Both ends are included. */
static inline int64_t rng_between(rng *random, int64_t least, int64_t most) {
    return least + rng_below(random, most - least + 1);
}

static inline bool rng_chance(rng *random, int percent) { return rng_below(random, 100) < percent; }

/* Each doubling of the range is about as likely as the next. `least` is at least 1. */
static inline int64_t rng_spread(rng *random, int64_t least, int64_t most) {
    int doublings = 0;
    while (least << doublings <= most) doublings++;
    const int64_t from = least << rng_below(random, doublings);
    return rng_between(random, from, 2 * from - 1 < most ? 2 * from - 1 : most);
}

#define RNG_PICK(random, array) ((array)[rng_below(random, sizeof(array) / sizeof *(array))])

#endif
