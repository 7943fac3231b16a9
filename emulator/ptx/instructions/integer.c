/* Integer arithmetic. The upper bits of a narrow value are arbitrary, so sums and low products are
 * the same for every width. */
#include "emulator/ptx/instructions/lanewise.h"

static inline uint64_t high_product(uint64_t a, uint64_t b, const type_facts *t) {
    return (uint64_t)((unsigned __int128)exactly(a, t) * (unsigned __int128)exactly(b, t) >>
                      t->bits);
}

/* A GPU gives some value for a division by zero, and does not trap. */
static uint64_t quotient(uint64_t a, uint64_t b, const type_facts *t) {
    a = extend(a, t), b = extend(b, t);
    if (b == 0) return UINT64_MAX;
    if (t->sign == 0) return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t product_24(const instruction *in, uint64_t a, uint64_t b) {
    const type_facts low = {.mask = 0xFFFFFF, .sign = type_of(in, 0)->sign >> 8};
    return extend(a, &low) * extend(b, &low) >> (HAS(in, hi) ? 16 : 0);
}

static uint64_t sum_of(const instruction *in, uint64_t a, uint64_t b) {
    const type_facts *t = type_of(in, 0);
    return HAS(in, sat) ? saturate(exactly(a, t) + exactly(b, t), t) : a + b;
}

/* dp4a and dp2a: the fields of `a` times bytes of `b`. */
static uint64_t dot_product(const instruction *in, uint64_t a, uint64_t b, int count) {
    const int bits = 32 / count;
    const type_facts left = {.mask = low_bits(bits), .sign = type_of(in, 0)->sign >> (32 - bits)};
    const type_facts right = {.mask = 0xFF, .sign = type_of(in, 1)->sign >> 24};
    if (HAS(in, hi)) b >>= 16;
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += extend(a >> i * bits, &left) * extend(b >> i * 8, &right);
    return sum;
}

/* vabsdiff2 and vabsdiff4, for __vsadu4 and its kin: each field's distance, or their sum plus `c`.
 */
static uint64_t field_distances(const instruction *in, uint64_t a, uint64_t b, uint64_t c,
                                int bits) {
    uint64_t packed = 0;
    for (int shift = 0; shift < 32; shift += bits) {
        const uint64_t x = a >> shift & low_bits(bits), y = b >> shift & low_bits(bits);
        packed |= (MAX(x, y) - MIN(x, y)) << shift;
        c += MAX(x, y) - MIN(x, y);
    }
    return HAS(in, add) ? c : packed;
}

/* The carry flag of add.cc and its kin. After a subtraction it holds the borrow. */
static uint64_t add_carrying(warp *w, const instruction *in, uint32_t lane, uint64_t a, uint64_t b,
                             int sign) {
    const uint64_t mask = type_of(in, 0)->mask;
    const bool takes_carry = in->opcode->name[3] == 'c';
    const __int128 term = (__int128)(b & mask) + (takes_carry && (w->carry & LANE_BIT(lane)));
    const __int128 sum = (a & mask) + sign * term;
    if (HAS(in, cc))
        w->carry = (w->carry & ~LANE_BIT(lane)) | (lane_mask)(sum < 0 || sum > mask) << lane;
    return (uint64_t)sum;
}

LANEWISE(add, a + b)
LANEWISE(subtract, a - b)
LANEWISE(add_saturating, sum_of(in, a, b))
LANEWISE(subtract_saturating, saturate(exactly(a, &t) - exactly(b, &t), &t))
LANEWISE(add_with_carry, add_carrying(w, in, lane, a, b, 1))
LANEWISE(subtract_with_borrow, add_carrying(w, in, lane, a, b, -1))
LANEWISE(multiply_32, (a & UINT32_MAX) * (b & UINT32_MAX))
LANEWISE(multiply, (a * b))
LANEWISE(multiply_wide, extend(a, &t) * extend(b, &t))
LANEWISE(multiply_high, high_product(a, b, &t))
LANEWISE(multiply_add_32, (a & UINT32_MAX) * (b & UINT32_MAX) + c)
LANEWISE(multiply_add, (a * b) + c)
LANEWISE(multiply_add_wide, extend(a, &t) * extend(b, &t) + c)
LANEWISE(multiply_add_high, sum_of(in, high_product(a, b, &t), c))
LANEWISE(multiply_add_with_carry,
         add_carrying(w, in, lane, HAS(in, hi) ? high_product(a, b, &t) : a *b, c, 1))
LANEWISE(multiply_24, product_24(in, a, b))
LANEWISE(multiply_add_24, sum_of(in, product_24(in, a, b), c))
LANEWISE(divide, quotient(a, b, &t))
LANEWISE(remainder_of, a - quotient(a, b, &t) * b)
LANEWISE(negate, -a)
LANEWISE(absolute, (a & t.sign) != 0 ? -a : a)
LANEWISE(minimum, order_key(a, &t) < order_key(b, &t) ? a : b)
LANEWISE(maximum, order_key(a, &t) > order_key(b, &t) ? a : b)
LANEWISE(add_distance, c + (order_key(a, &t) < order_key(b, &t) ? b - a : a - b))
LANEWISE(distances_2, field_distances(in, a, b, c, 16))
LANEWISE(distances_4, field_distances(in, a, b, c, 8))
LANEWISE(dot_4, c + dot_product(in, a, b, 4))
LANEWISE(dot_2, c + dot_product(in, a, b, 2))

#define NARROW "u16|u32|s16|s32"
#define WIDE "u32|u64|s32|s64"

const opcode integer_opcodes[] = {
    {"add", INTEGERS, "", "dss", add, UNSET_CARRIES},
    {"add", "s32", "sat", "dss", add_saturating},
    {"add", WIDE, "cc", "dss", add_with_carry},
    {"addc", WIDE, "[cc]", "dss", add_with_carry},
    {"sub", INTEGERS, "", "dss", subtract, UNSET_CARRIES},
    {"sub", "s32", "sat", "dss", subtract_saturating},
    {"sub", WIDE, "cc", "dss", subtract_with_borrow},
    {"subc", WIDE, "[cc]", "dss", subtract_with_borrow},
    {"mul", NARROW, "lo", "dss", multiply_32, UNSET_CARRIES},
    {"mul", INTEGERS, "lo", "dss", multiply, UNSET_CARRIES},
    {"mul", NARROW, "wide", "dss", multiply_wide, UNSET_CARRIES},
    {"mul", INTEGERS, "hi", "dss", multiply_high},
    {"mad", NARROW, "lo", "dsss", multiply_add_32, UNSET_CARRIES},
    {"mad", INTEGERS, "lo", "dsss", multiply_add, UNSET_CARRIES},
    {"mad", NARROW, "wide", "dsss", multiply_add_wide, UNSET_CARRIES},
    {"mad", INTEGERS, "hi [sat]", "dsss", multiply_add_high},
    {"mad", WIDE, "lo|hi cc", "dsss", multiply_add_with_carry},
    {"madc", WIDE, "lo|hi [cc]", "dsss", multiply_add_with_carry},
    {"mul24", "u32|s32", "lo|hi", "dss", multiply_24},
    {"mad24", "u32|s32", "lo|hi [sat]", "dsss", multiply_add_24},
    {"div", INTEGERS, "", "dss", divide},
    {"rem", INTEGERS, "", "dss", remainder_of},
    {"neg", "s16|s32|s64", "", "ds", negate, UNSET_CARRIES},
    {"abs", "s16|s32|s64", "", "ds", absolute},
    {"min", INTEGERS, "", "dss", minimum},
    {"max", INTEGERS, "", "dss", maximum},
    {"sad", INTEGERS, "", "dsss", add_distance},
    {"vabsdiff2", "u32 u32 u32", "[add]", "dsss", distances_2},
    {"vabsdiff4", "u32 u32 u32", "[add]", "dsss", distances_4},
    {"dp4a", "u32|s32 u32|s32", "", "dsss", dot_4},
    {"dp2a", "u32|s32 u32|s32", "lo|hi", "dsss", dot_2},
    {0},
};
