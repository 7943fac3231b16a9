/* hash: the reference's structural hash, bit for bit.
 *
 * It is a wrapping sum of one term per word (seam/hash.h), so threads and lanes take the terms in
 * any order. A term needs only 32-bit multiplications, which AVX2 does four at a time. */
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

/* The word for a float: 0 for either zero, and every bit of its width for any NaN. */
static inline uint64_t canonical(uint64_t bits, uint64_t all_bits, uint64_t infinity) {
    const uint64_t magnitude = bits & all_bits >> 1;
    if (magnitude > infinity) return all_bits;
    return magnitude == 0 ? 0 : bits;
}

#ifdef __AVX2__
typedef uint64_t words __attribute__((vector_size(VECTOR_BYTES)));

static inline words hash_round(words z, uint32_t multiplier) {
    z ^= (words)_mm256_mul_epu32((__m256i)z, _mm256_set1_epi64x(multiplier));
    return (words)_mm256_shuffle_epi32((__m256i)z, 0xB1);
}

static inline words hash_terms(words z) {
    z = hash_round(hash_round(z, SEAM_HASH_ROUND_1), SEAM_HASH_ROUND_2);
    return hash_round(z, SEAM_HASH_ROUND_3);
}

/* Adding 0 turns -0 into +0, and comparing a NaN with itself sets every bit. */
SPECIALISED words canonical_lanes(raw_vector bits, int64_t size) {
    if (size == 4) {
        const __m256 x = (__m256)bits;
        return (words)(x + 0.0F) | (words)_mm256_cmp_ps(x, x, _CMP_UNORD_Q);
    }
    const __m256d x = (__m256d)bits;
    return (words)(x + 0.0) | (words)_mm256_cmp_pd(x, x, _CMP_UNORD_Q);
}

/* `count` fills whole cache lines. 32-bit words are taken as the even ones, then the odd ones. */
SPECIALISED uint64_t sum_lines(const char *from, uint64_t first, int64_t count, int64_t size,
                               bool floating) {
    const uint64_t per_lane = 8 / size;
    words salt = ((words){0, 1, 2, 3} * per_lane + first + 1) * SEAM_HASH_STEP;
    words sum = {0};
    for (int64_t line = 0; line < count * size; line += CACHE_LINE) {
        prefetch(from + line, PREFETCH_BYTES);
#pragma GCC unroll 2
        for (int64_t i = 0; i < CACHE_LINE; i += VECTOR_BYTES) {
            const raw_vector bits = load_raw(from + line + i);
            const words x = floating ? canonical_lanes(bits, size) : (words)bits;
            if (size == 4) {
                sum += hash_terms((x & UINT32_MAX) + salt);
                sum += hash_terms((x >> 32) + (salt + SEAM_HASH_STEP));
            } else {
                sum += hash_terms(x + salt);
            }
            salt += 4 * per_lane * SEAM_HASH_STEP;
        }
    }
    return sum[0] + sum[1] + sum[2] + sum[3];
}
#endif

/* The terms of `count` words of 4 or 8 bytes, the first of which has the index `first`. */
SPECIALISED uint64_t sum_words(const void *from, int64_t first, int64_t count, int64_t size,
                               bool floating) {
    const uint64_t infinity = infinity_bits(size == 4 ? SEAM_F32 : SEAM_F64);
    uint64_t sum = 0;
    int64_t i = 0;
#ifdef __AVX2__
    i = count - count % (CACHE_LINE / size);
    sum = sum_lines(from, first, i, size, floating);
#endif
    for (; i < count; i++) {
        uint64_t word = size == 4 ? ((const uint32_t *)from)[i] : ((const uint64_t *)from)[i];
        if (floating) word = canonical(word, size == 4 ? UINT32_MAX : UINT64_MAX, infinity);
        sum += seam_hash_term(first + i, word);
    }
    return sum;
}

static void widen_halves(uint32_t *to, const uint16_t *from, int64_t count, seam_type type) {
    const int32_t infinity = (int32_t)infinity_bits(type);
#pragma omp simd
    for (int64_t i = 0; i < count; i++) {
        const int32_t magnitude = from[i] & INT16_MAX;
        const uint32_t number = magnitude == 0 ? 0 : from[i];
        to[i] = magnitude > infinity ? UINT16_MAX : number;
    }
}

static uint64_t sum_tile(seam_type type, const void *tile, int64_t first, int64_t count) {
    const int64_t parts = seam_is_complex(type) ? 2 : 1;
    const int64_t size = (int64_t)seam_type_size(type) / parts;
    tile_buffer wide;
    if (size >= 4 && !seam_is_integer(type)) {
        return size == 4 ? sum_words(tile, first * parts, count * parts, 4, true)
                         : sum_words(tile, first * parts, count * parts, 8, true);
    }
    if (size == 8) return sum_words(tile, first, count, 8, false);
    if (!seam_is_integer(type)) {
        widen_halves((uint32_t *)&wide, tile, count, type);
    } else if (size < 4) {
        value_widener(size == 1 ? SEAM_U8 : SEAM_U16)(&wide, tile, count);
    }
    return sum_words(size < 4 ? &wide : tile, first, count, 4, false);
}

static void hash_share(void *shared, member self) {
    hashing *job = shared;
    const span mine = share_of(self, job->input.count, CACHE_LINE);
    tile_buffer buffer;
    uint64_t sum = 0;
    for (int64_t first = mine.begin; first < mine.end; first += job->tile) {
        const int64_t count = least(job->tile, mine.end - first);
        sum += sum_tile(job->type, flat_read(&job->input, first, count, &buffer), first, count);
    }
    job->sum += sum;
}

static void run(const seam_call *call, const launch *how) {
    uint64_t *hashes = seam_data(&call->outputs[0]);
    for (int32_t i = 0; i < call->input_count; i++) {
        const DLTensor *input = &call->inputs[i];
        hashing job = {.input = flat_of(input), .type = seam_type_of(input)};
        const int64_t size = most(job.input.size, 4);
        job.tile = how->tuning->tile_bytes / size;
        run_team(threads_for(how, HASH_COST * job.input.count * size), hash_share, &job);
        hashes[i] = seam_hash_finish(seam_hash_header(input), job.sum);
    }
}

const operation hash_operation = {.run = run};
