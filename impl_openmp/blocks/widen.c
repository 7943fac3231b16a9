#include "blocks/widen.h"

#include <fp16.h>

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define CONVERTER(name, To, From, expression)                                                      \
    static void name(void *to, const void *from, int64_t count) {                                  \
        _Pragma("omp simd") for (int64_t i = 0; i < count; i++) {                                  \
            const From x = ((const From *)from)[i];                                                \
            ((To *)to)[i] = (To)(expression);                                                      \
        }                                                                                          \
    }

CONVERTER(widen_i8, int32_t, int8_t, x)
CONVERTER(widen_u8, uint32_t, uint8_t, x)
CONVERTER(widen_i16, int32_t, int16_t, x)
CONVERTER(widen_u16, uint32_t, uint16_t, x)
CONVERTER(to_upper_half, uint32_t, uint16_t, (uint32_t)x << 16)
CONVERTER(narrow_to_8, uint8_t, uint32_t, x)
CONVERTER(narrow_to_16, uint16_t, uint32_t, x)
/* Ties go to the even neighbour. A NaN is not rounded, since it could become an infinity. */
CONVERTER(narrow_bf16, uint16_t, int32_t,
          ((x & INT32_MAX) > 0x7F800000 ? x | 0x400000U : x + 0x7FFFU + (x >> 16 & 1)) >> 16)

static void widen_f16(void *to, const void *from, int64_t count) {
    float *wide = to;
    const uint16_t *halves = from;
    int64_t done = 0;
#ifdef __AVX2__
#pragma GCC unroll 4
    for (; done + 8 <= count; done += 8) {
        const __m128i eight = _mm_loadu_si128((const void *)(halves + done));
        _mm256_storeu_ps(wide + done, _mm256_cvtph_ps(eight));
    }
#endif
    for (; done < count; done++) wide[done] = fp16_ieee_to_fp32_value(halves[done]);
}

static void narrow_f16(void *to, const void *from, int64_t count) {
    uint16_t *halves = to;
    const float *wide = from;
    int64_t done = 0;
#ifdef __AVX2__
#pragma GCC unroll 4
    for (; done + 8 <= count; done += 8) {
        const __m128i eight =
            _mm256_cvtps_ph(_mm256_loadu_ps(wide + done), _MM_FROUND_TO_NEAREST_INT);
        _mm_storeu_si128((void *)(halves + done), eight);
    }
#endif
    for (; done < count; done++) halves[done] = fp16_ieee_from_fp32_value(wide[done]);
}

converter *bits_widener(seam_type type) {
    static converter *const table[SEAM_TYPE_COUNT] = {
        [SEAM_I8] = widen_i8,   [SEAM_U8] = widen_u8,       [SEAM_I16] = widen_i16,
        [SEAM_U16] = widen_u16, [SEAM_F16] = to_upper_half, [SEAM_BF16] = to_upper_half};
    return table[type];
}

converter *value_widener(seam_type type) {
    return type == SEAM_F16 ? widen_f16 : bits_widener(type);
}

converter *value_narrower(seam_type type) {
    static converter *const table[SEAM_TYPE_COUNT] = {
        [SEAM_I8] = narrow_to_8,   [SEAM_U8] = narrow_to_8, [SEAM_I16] = narrow_to_16,
        [SEAM_U16] = narrow_to_16, [SEAM_F16] = narrow_f16, [SEAM_BF16] = narrow_bf16};
    return table[type];
}
