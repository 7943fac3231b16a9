#include "blocks/updater.h"

typedef struct two_words {
    uint64_t words[2];
} two_words;

enum { STEP = 8 }; /* updates between prefetches of what comes next */

SPECIALISED void prefetch_cells(const void *cells, const int64_t *offsets, int64_t size) {
#pragma GCC unroll 8
    for (int k = 0; k < STEP; k++) prefetch(cells, offsets[k] * size);
}

/* `result` is an expression in `cell` and `update`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define UPDATER(name, T, result)                                                                   \
    SPECIALISED T name(T cell, T update) { return (void)cell, result; }                            \
    static void name##_at(void *cells, const int64_t *offsets, const void *updates, int64_t count, \
                          bool is_near, lookahead next) {                                          \
        prefetcher ahead = spread_over(next, count / STEP);                                        \
        T *cell = cells;                                                                           \
        const T *update = updates;                                                                 \
        int64_t i = 0;                                                                             \
        for (; i + STEP <= count; i += STEP) {                                                     \
            prefetch_step(&ahead);                                                                 \
            if (!is_near) prefetch_cells(cells, offsets + i + INDEX_LEAD, sizeof(T));              \
            _Pragma("GCC unroll 8") for (int k = 0; k < STEP; k++) {                               \
                cell[offsets[i + k]] = name(cell[offsets[i + k]], update[i + k]);                  \
            }                                                                                      \
        }                                                                                          \
        for (; i < count; i++) cell[offsets[i]] = name(cell[offsets[i]], update[i]);               \
    }                                                                                              \
    static void name##_adjacent(void *cells, const void *updates, int64_t count) {                 \
        _Pragma("omp simd") for (int64_t i = 0; i < count; i++) {                                  \
            ((T *)cells)[i] = name(((T *)cells)[i], ((const T *)updates)[i]);                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define EXTREMES(suffix, T)                                                                        \
    UPDATER(min_##suffix, T, update < cell ? update : cell)                                        \
    UPDATER(max_##suffix, T, update > cell ? update : cell)

UPDATER(set_1, uint8_t, update)
UPDATER(set_2, uint16_t, update)
UPDATER(set_4, uint32_t, update)
UPDATER(set_8, uint64_t, update)
UPDATER(set_16, two_words, update)
UPDATER(sum_u32, uint32_t, cell + update)
UPDATER(sum_u64, uint64_t, cell + update)
UPDATER(sum_f32, float, cell + update)
UPDATER(sum_f64, double, cell + update)
EXTREMES(i32, int32_t)
EXTREMES(u32, uint32_t)
EXTREMES(i64, int64_t)
EXTREMES(u64, uint64_t)
EXTREMES(f32, float)
EXTREMES(f64, double)

#define LOOPS(name)                                                                                \
    { name##_at, name##_adjacent }

updater updater_of(update_kind kind, seam_type type) {
    static const updater setters[] = {LOOPS(set_1), LOOPS(set_2), LOOPS(set_4), LOOPS(set_8),
                                      LOOPS(set_16)};
    static const updater combiners[][3] = {
        [SEAM_I32] = {LOOPS(sum_u32), LOOPS(min_i32), LOOPS(max_i32)},
        [SEAM_U32] = {LOOPS(sum_u32), LOOPS(min_u32), LOOPS(max_u32)},
        [SEAM_I64] = {LOOPS(sum_u64), LOOPS(min_i64), LOOPS(max_i64)},
        [SEAM_U64] = {LOOPS(sum_u64), LOOPS(min_u64), LOOPS(max_u64)},
        [SEAM_F32] = {LOOPS(sum_f32), LOOPS(min_f32), LOOPS(max_f32)},
        [SEAM_F64] = {LOOPS(sum_f64), LOOPS(min_f64), LOOPS(max_f64)}};
    if (kind == UPDATE_SET) return setters[bit_width(seam_type_size(type)) - 1];
    return combiners[type][kind - UPDATE_SUM];
}
