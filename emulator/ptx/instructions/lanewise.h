/* Handlers in which each lane computes one result from its own sources. */
#ifndef SEAM_PTX_LANEWISE_H
#define SEAM_PTX_LANEWISE_H

#include "emulator/ptx/instructions/opcode.h"
#include "emulator/ptx/machine/machine.h"

/* The expression may use the sources `a`, `b` and `c`, the instruction `in`, its `detail`, its
 * first type `t`, and `lane`. The loop over a whole warp is one that the compiler can vectorize. */
#define LANEWISE(name, ...)                                                                        \
    VECTORIZED static void name(warp *w, const instruction *in, lane_mask lanes) {                 \
        uint64_t *result = result_row(w, in, 0);                                                   \
        const uint64_t *as = source_row(w, in, 0), *bs = source_row(w, in, 1),                     \
                       *cs = source_row(w, in, 2);                                                 \
        G_GNUC_UNUSED const type_facts t = *type_of(in, 0);                                        \
        G_GNUC_UNUSED const uint64_t detail = in->detail;                                          \
        if (lanes == ALL_LANES) {                                                                  \
            INDEPENDENT for (uint32_t lane = 0; lane < WARP_SIZE; lane++) ONE_LANE(__VA_ARGS__)    \
        } else {                                                                                   \
            FOR_LANES(lane, lanes) ONE_LANE(__VA_ARGS__)                                           \
        }                                                                                          \
    }

#define ONE_LANE(...)                                                                              \
    {                                                                                              \
        G_GNUC_UNUSED const uint64_t a = as[lane], b = bs[lane], c = cs[lane];                     \
        result[lane] = (__VA_ARGS__);                                                              \
    }

/* A result's row is either a source's own or apart from it. */
#ifdef __clang__
#define INDEPENDENT
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Integers of any type compare as these do. */
static inline int64_t order_key(uint64_t value, const type_facts *type) {
    return (int64_t)((value & type->mask) ^ type->sign ^ UINT64_C(1) << 63);
}

static inline uint64_t saturate(__int128 value, const type_facts *type) {
    const __int128 least = -(__int128)type->sign, most = type->mask - type->sign;
    return (uint64_t)CLAMP(value, least, most);
}

/* An integer of any type, exactly. */
static inline __int128 exactly(uint64_t value, const type_facts *type) {
    return (__int128)((value & type->mask) ^ type->sign) - type->sign;
}

#endif
