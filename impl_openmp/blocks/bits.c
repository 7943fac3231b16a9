#include "blocks/bits.h"

#include "blocks/pack_order.h"
#include "launch.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

void mark_nonzero(uint8_t *bits, const uint8_t *flags, int64_t count) {
    int64_t i = 0;
#ifdef __AVX2__
    for (; i + 32 <= count; i += 32) {
        const __m256i zeros = _mm256_cmpeq_epi8(load_raw(flags + i), _mm256_setzero_si256());
        const uint32_t word = ~(uint32_t)_mm256_movemask_epi8(zeros);
        memcpy(bits + (i >> 3), &word, sizeof word);
    }
#endif
    for (; i < count; i += 8) {
        unsigned byte = 0;
        for (int64_t k = least(8, count - i) - 1; k >= 0; k--) byte = 2 * byte + !!flags[i + k];
        bits[i >> 3] = (uint8_t)byte;
    }
}

#ifdef __AVX2__
static inline __m256i same_as_next(const char *keys, int64_t size) {
    return size == 4 ? _mm256_cmpeq_epi32(load_raw(keys), load_raw(keys + size))
                     : _mm256_cmpeq_epi64(load_raw(keys), load_raw(keys + size));
}

/* Eight comparisons as 32-bit lanes. */
static inline __m256i eight_same_as_next(const char *keys, int64_t size) {
    if (size == 4) return same_as_next(keys, 4);
    const __m256i halves = _mm256_packs_epi32(same_as_next(keys, 8), same_as_next(keys + 32, 8));
    return _mm256_permute4x64_epi64(halves, 0xD8);
}

static inline uint32_t thirty_two_changes(const char *keys, int64_t size) {
    const __m256i low = _mm256_packs_epi32(eight_same_as_next(keys, size),
                                           eight_same_as_next(keys + 8 * size, size));
    const __m256i high = _mm256_packs_epi32(eight_same_as_next(keys + 16 * size, size),
                                            eight_same_as_next(keys + 24 * size, size));
    const __m256i in_order = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high),
                                                         _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return ~(uint32_t)_mm256_movemask_epi8(in_order);
}
#endif

SPECIALISED void mark_changes_of(uint8_t *bits, const char *keys, int64_t count, int64_t size) {
    int64_t i = 0;
#ifdef __AVX2__
    for (; i + 32 <= count; i += 32) {
        const uint32_t word = thirty_two_changes(keys + i * size, size);
        memcpy(bits + (i >> 3), &word, sizeof word);
    }
#endif
    for (; i < count; i += 8) {
        unsigned byte = 0;
        for (int64_t k = least(i + 8, count) - 1; k >= i; k--) {
            byte = 2 * byte + (memcmp(keys + k * size, keys + (k + 1) * size, size) != 0);
        }
        bits[i >> 3] = (uint8_t)byte;
    }
}

void mark_changes(uint8_t *bits, const void *keys, int64_t count, int64_t size) {
    if (size == 4) {
        mark_changes_of(bits, keys, count, 4);
    } else {
        mark_changes_of(bits, keys, count, 8);
    }
}

void mark_within(uint8_t *bits, const int64_t *numbers, int64_t count, int64_t begin, int64_t end) {
    int64_t i = 0;
#ifdef __AVX2__
    for (; i + 8 <= count; i += 8) {
        const raw_vector low = load_raw(numbers + i);
        const raw_vector high = load_raw(numbers + i + 4);
        bits[i >> 3] =
            (uint8_t)(_mm256_movemask_pd((__m256d)(~(low - begin) & (low - end))) |
                      _mm256_movemask_pd((__m256d)(~(high - begin) & (high - end))) << 4);
    }
#endif
    for (; i < count; i += 8) {
        unsigned byte = 0;
        for (int64_t k = least(i + 8, count) - 1; k >= i; k--) {
            byte = 2 * byte + ((numbers[k] >= begin) & (numbers[k] < end));
        }
        bits[i >> 3] = (uint8_t)byte;
    }
}

int64_t count_marks(const uint8_t *bits, int64_t count) {
    int64_t total = 0;
    int64_t i = 0;
    for (; i + 64 <= count; i += 64) {
        uint64_t word;
        memcpy(&word, bits + (i >> 3), sizeof word);
        total += __builtin_popcountll(word);
    }
    for (; i < count; i++) total += bit_at(bits, i);
    return total;
}

int64_t list_marks(uint16_t *ends, const uint8_t *bits, int64_t count) {
    int64_t total = 0;
    int64_t i = 0;
#ifdef __AVX2__
    for (; i + 64 <= count; i += 64) {
        uint64_t word;
        memcpy(&word, bits + (i >> 3), sizeof word);
        uint16_t *next = ends + total;
        total += __builtin_popcountll(word);
        do { /* eight at a time, needed or not, so that the branch is predictable */
#pragma GCC unroll 8
            for (int k = 0; k < 8; k++, word &= word - 1) *next++ = i + 1 + _tzcnt_u64(word);
        } while (word != 0);
    }
#endif
    for (; i < count; i += 8) {
        unsigned byte = bits[i >> 3] & ((1U << least(8, count - i)) - 1);
        for (; byte != 0; byte &= byte - 1) ends[total++] = i + 1 + __builtin_ctz(byte);
    }
    return total;
}

int64_t last_mark(const uint8_t *bits, int64_t count) {
    int64_t byte = divide_up(count, 8) - 1;
    while (byte >= 0 && bits[byte] == 0) byte--;
    return byte < 0 ? -1 : 8 * byte + bit_width(bits[byte]) - 1;
}

#ifdef __AVX2__
static inline void pack_words(char *to, const char *from, const uint8_t order[8]) {
    const __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)order));
    store_raw(to, _mm256_permutevar8x32_epi32(load_raw(from), lanes), false);
}

/* Packs the marked ones of eight elements, and fills the rest of their room with leftovers. */
SPECIALISED void pack_eight(char *to, const char *from, unsigned marks, int64_t size) {
    const __m128i order = _mm_loadl_epi64((const void *)pack_order[marks]);
    if (size == 1) {
        _mm_storel_epi64((void *)to, _mm_shuffle_epi8(_mm_loadl_epi64((const void *)from), order));
    } else if (size == 2) {
        const __m128i low = _mm_add_epi8(order, order);
        const __m128i bytes = _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)));
        _mm_storeu_si128((void *)to, _mm_shuffle_epi8(_mm_loadu_si128((const void *)from), bytes));
    } else if (size == 4) {
        pack_words(to, from, pack_order[marks]);
    } else {
        pack_words(to, from, pack_order_of_pairs[marks & 15]);
        pack_words(to + 8 * __builtin_popcount(marks & 15), from + 32,
                   pack_order_of_pairs[marks >> 4]);
    }
}
#endif

/* Stores every element and moves on only past the marked, so there is no branch to mispredict. */
SPECIALISED int64_t pack_small(char *to, const char *from, const uint8_t *bits, int64_t count,
                               int64_t size) {
    int64_t kept = 0;
    int64_t i = 0;
#ifdef __AVX2__
    for (; i + 16 <= count; i += 16) {
        prefetch(from + i * size, PREFETCH_BYTES);
#pragma GCC unroll 2
        for (int64_t half = 0; half < 2; half++) {
            const unsigned marks = bits[(i >> 3) + half];
            pack_eight(to + kept * size, from + (i + 8 * half) * size, marks, size);
            kept += __builtin_popcount(marks);
        }
    }
#endif
    for (; i < count; i++) {
        memmove(to + kept * size, from + i * size, size);
        kept += bit_at(bits, i);
    }
    return kept;
}

int64_t pack_marked(void *to, const void *from, const uint8_t *bits, int64_t count, int64_t size) {
    switch (size) {
    case 1: return pack_small(to, from, bits, count, 1);
    case 2: return pack_small(to, from, bits, count, 2);
    case 4: return pack_small(to, from, bits, count, 4);
    case 8: return pack_small(to, from, bits, count, 8);
    default: break;
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < count; i++) {
        if (!bit_at(bits, i)) continue;
        memmove((char *)to + kept++ * size, (const char *)from + i * size, size);
    }
    return kept;
}
