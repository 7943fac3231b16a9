/* Other hashes that obey the law. */
#include "kind.h"

#include <unistd.h>

static uint64_t fnv_word(uint64_t hash, uint64_t word, int bytes) {
    for (int byte = 0; byte < bytes; byte++, word >>= 8) {
        hash = (hash ^ (uint8_t)word) * UINT64_C(0x100000001B3);
    }
    return hash;
}

static bool fnv1a(struct job *job) {
    uint64_t hash = fnv_word(UINT64_C(0xCBF29CE484222325), job->header, 8);
    for (int64_t i = 0; i < job->in.length; i++) {
        hash = fnv_word(hash, canonical_bits(job->in, i), width_of(job->in.type) / 8);
    }
    put_bits(job->out, 0, hash);
    return true;
}

/* Horner's rule modulo the prime 2^61 - 1, over 32-bit digits. */
static bool polynomial(struct job *job) {
    const uint64_t prime = (UINT64_C(1) << 61) - 1;
    const unsigned __int128 base = UINT64_C(0x1234567DEADBEEF);
    uint64_t hash = job->header % prime;
    for (int64_t i = 0; i < job->in.length; i++) {
        const uint64_t word = canonical_bits(job->in, i);
        hash = (uint64_t)((hash * base + (uint32_t)word) % prime);
        hash = (uint64_t)((hash * base + (word >> 32)) % prime);
    }
    put_bits(job->out, 0, hash);
    return true;
}

/* As Python's is: steady within a process, and different in the next. */
static bool salted_per_process(struct job *job) {
    job->header += (uint64_t)getpid();
    return false;
}

const struct kind hash_kinds[] = {
    {"hash_fnv1a", "hash", .hooks.kernel = fnv1a},
    {"hash_polynomial", "hash", .hooks.kernel = polynomial},
    {"hash_salted_per_process", "hash", .hooks.kernel = salted_per_process},
    {0},
};
