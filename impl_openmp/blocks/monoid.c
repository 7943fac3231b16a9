/* Instantiates monoid.inc. */
#include "blocks/monoid.h"

#include "blocks/bits.h"
#include "blocks/lanes.h"
#include "blocks/run_masks.h"

/* NOLINTBEGIN(readability-duplicate-include,bugprone-suspicious-include) */

#define COMBINE(a, b) ((a) + (b))
#define IDENTITY 0
#define COMMUTES true
#define IDEMPOTENT false
#define SUFFIX add_u32
#define T uint32_t
#define MEMBER u32
#include "blocks/monoid.inc"
#define SUFFIX add_u64
#define T uint64_t
#define MEMBER u64
#include "blocks/monoid.inc"
#define SUFFIX add_f32
#define T float
#define MEMBER f32
#include "blocks/monoid.inc"
#define SUFFIX add_f64
#define T double
#define MEMBER f64
#include "blocks/monoid.inc"
#undef COMBINE
#undef IDENTITY
#undef COMMUTES

#define COMBINE(a, b) ((a) * (b))
#define IDENTITY 1
#define COMMUTES true
#define SUFFIX multiply_u32
#define T uint32_t
#define MEMBER u32
#include "blocks/monoid.inc"
#define SUFFIX multiply_u64
#define T uint64_t
#define MEMBER u64
#include "blocks/monoid.inc"
#define SUFFIX multiply_f32
#define T float
#define MEMBER f32
#include "blocks/monoid.inc"
#define SUFFIX multiply_f64
#define T double
#define MEMBER f64
#include "blocks/monoid.inc"
#undef COMBINE
#undef IDENTITY
#undef COMMUTES

#undef IDEMPOTENT
#define IDEMPOTENT true

#define COMBINE(a, b) GREATER(a, b)
#define IDENTITY ((T)(UINT64_C(1) << (8 * sizeof(T) - 1)))
#define COMMUTES true
#define SUFFIX greatest_i16
#define T int16_t
#define MEMBER i16
#include "blocks/monoid.inc"
#define SUFFIX greatest_i32
#define T int32_t
#define MEMBER i32
#include "blocks/monoid.inc"
#define SUFFIX greatest_i64
#define T int64_t
#define MEMBER i64
#include "blocks/monoid.inc"
#undef COMBINE
#undef IDENTITY
#undef COMMUTES

#define COMBINE(a, b) WHERE((b) == 0, a, b)
#define IDENTITY 0
#define COMMUTES false
#define SUFFIX last_u32
#define T uint32_t
#define MEMBER u32
#include "blocks/monoid.inc"
#define SUFFIX last_u64
#define T uint64_t
#define MEMBER u64
#include "blocks/monoid.inc"
#undef COMBINE
#undef IDENTITY
#undef COMMUTES

/* NOLINTEND(readability-duplicate-include,bugprone-suspicious-include) */

const monoid *monoid_of(monoid_kind kind, int64_t size) {
    static const monoid *const table[][2] = {
        [ADD_INTEGERS] = {&monoid_add_u32, &monoid_add_u64},
        [ADD_FLOATS] = {&monoid_add_f32, &monoid_add_f64},
        [MULTIPLY_INTEGERS] = {&monoid_multiply_u32, &monoid_multiply_u64},
        [MULTIPLY_FLOATS] = {&monoid_multiply_f32, &monoid_multiply_f64},
        [GREATEST_SIGNED] = {&monoid_greatest_i32, &monoid_greatest_i64},
        [LAST_NONZERO] = {&monoid_last_u32, &monoid_last_u64}};
    return size == 2 ? &monoid_greatest_i16 : table[kind][size == 8];
}
