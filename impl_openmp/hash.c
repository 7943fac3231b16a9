/* hash: the reference's structural hash, bit for bit.
 *
 * It is a wrapping sum of one term per 8 bytes (seam/hash.h), so threads and lanes take the terms
 * in any order. A term needs only 32-bit multiplications, which AVX2 does four at a time. */
#include "blocks/strided.h"
#include "blocks/team.h"
#include "blocks/widen.h"
#include "operation.h"

#include <seam/hash.h>

#include <stdatomic.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef struct hashing {
    flat input;
    seam_type type;
    int64_t tile;
    atomic_uint_least64_t sum;
} hashing;

typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));
enum { WORD = sizeof(uint64_t), LANES = VECTOR_BYTES / WORD };

static inline words hash_round(words z, uint32_t multiplier) {
#ifdef __AVX2__
    z ^= (words)_mm256_mul_epu32((__m256i)z, _mm256_set1_epi64x(multiplier));
    return (words)_mm256_shuffle_epi32((__m256i)z, 0xB1);
#else
    for (int lane = 0; lane < LANES; lane++) z[lane] = seam_hash_round(z[lane], multiplier);
    return z;
#endif
}

/* No bits for either zero, and all of them for a NaN. Adding 0 turns -0 into +0. */
SPECIALISED words canonical(raw_vector bits, seam_type type) {
    typedef int16_t halves __attribute__((vector_size(VECTOR_BYTES)));
    typedef float singles __attribute__((vector_size(VECTOR_BYTES)));
    typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));
    /* NOLINTBEGIN(misc-redundant-expression): a NaN differs from itself */
    if (type == SEAM_F32)
        return (words)((singles)bits + 0.0F) | (words)((singles)bits != (singles)bits);
    if (type == SEAM_F64)
        return (words)((doubles)bits + 0.0) | (words)((doubles)bits != (doubles)bits);
    /* NOLINTEND(misc-redundant-expression) */
    if (seam_is_integer(type)) return (words)bits;
    const halves magnitude = (halves)bits & INT16_MAX;
    return (words)(((halves)bits & (magnitude != 0)) | (magnitude > (int16_t)infinity_bits(type)));
}

SPECIALISED words hash_terms(const char *from, words salt, seam_type type) {
    const words z = hash_round(canonical(load_raw(from), type) + salt, SEAM_HASH_ROUND_1);
    return hash_round(hash_round(z, SEAM_HASH_ROUND_2), SEAM_HASH_ROUND_3);
}

/* The terms of `bytes` bytes, whose first word has the index `first`. */
SPECIALISED uint64_t sum_terms(const char *from, int64_t first, int64_t bytes, seam_type type) {
    words salt = {0}, sums = {0};
    for (int lane = 0; lane < LANES; lane++) salt[lane] = (first + lane + 1) * SEAM_HASH_STEP;
    int64_t at = 0;
    for (; at + CACHE_LINE <= bytes; at += CACHE_LINE) {
        prefetch(from + at, PREFETCH_BYTES);
#pragma GCC unroll 4
        for (int i = 0; i < CACHE_LINE; i += VECTOR_BYTES, salt += LANES * SEAM_HASH_STEP) {
            sums += hash_terms(from + at + i, salt, type);
        }
    }
    for (; at < bytes; at += VECTOR_BYTES, salt += LANES * SEAM_HASH_STEP) {
        char padded[VECTOR_BYTES] = {0};
        memcpy(padded, from + at, least(VECTOR_BYTES, bytes - at));
        const words terms = hash_terms(padded, salt, type);
        for (int lane = 0; lane < LANES && at + (int64_t)lane * WORD < bytes; lane++)
            sums[0] += terms[lane];
    }
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += sums[lane];
    return sum;
}

static uint64_t sum_tile(seam_type type, const char *tile, int64_t first, int64_t bytes) {
    switch (type) {
    case SEAM_F16: return sum_terms(tile, first, bytes, SEAM_F16);
    case SEAM_BF16: return sum_terms(tile, first, bytes, SEAM_BF16);
    case SEAM_F32:
    case SEAM_C64: return sum_terms(tile, first, bytes, SEAM_F32);
    case SEAM_F64:
    case SEAM_C128: return sum_terms(tile, first, bytes, SEAM_F64);
    default: return sum_terms(tile, first, bytes, SEAM_U64);
    }
}

static void hash_share(void *shared, member self) {
    hashing *job = shared;
    const span mine = share_of(self, job->input.count, CACHE_LINE);
    const int64_t size = job->input.size;
    tile_buffer buffer;
    uint64_t sum = 0;
    for (int64_t first = mine.begin; first < mine.end; first += job->tile) {
        const int64_t count = least(job->tile, mine.end - first);
        const char *tile = flat_read(&job->input, first, count, &buffer);
        sum += sum_tile(job->type, tile, first * size / WORD, count * size);
    }
    job->sum += sum;
}

static void run(const seam_call *call, const launch *how) {
    uint64_t *hashes = seam_data(&call->outputs[0]);
    for (int32_t i = 0; i < call->input_count; i++) {
        const DLTensor *input = &call->inputs[i];
        hashing job = {.input = flat_of(input), .type = seam_type_of(input)};
        const int64_t size = job.input.size;
        job.tile = job.input.dense ? job.input.count : how->tuning->tile_bytes / size;
        run_team(threads_for(how, HASH_COST * job.input.count * size), hash_share, &job);
        hashes[i] = seam_hash_finish(seam_hash_header(input), job.sum);
    }
}

const operation hash_operation = {.run = run};
