/* Logic, shifts and bit fields. */
#include "emulator/ptx/instructions/lanewise.h"

static inline uint64_t shift_right_by(uint64_t a, uint64_t count, const type_facts *t) {
    const uint64_t fill = (a & t->sign) != 0 ? UINT64_MAX : 0;
    return (count > 63 ? 0 : (extend(a, t) ^ fill) >> count) ^ fill;
}

/* What .clamp and .wrap make of a count of bits. */
static uint64_t limited(const instruction *in, uint64_t count) {
    return HAS(in, clamp) ? MIN(count & UINT32_MAX, 32) : count % 32;
}

static uint64_t funnel(const instruction *in, uint64_t low, uint64_t high, uint64_t count) {
    const uint64_t both = high << 32 | (low & UINT32_MAX);
    return both >> (HAS(in, l) ? 32 - limited(in, count) : limited(in, count));
}

static uint64_t extract_field(uint64_t a, uint64_t start, uint64_t length, const type_facts *t) {
    if (length == 0) return 0;
    const uint64_t field = shift_right_by(a, start, t);
    const type_facts narrow = {.mask = low_bits(length),
                               .sign = t->sign != 0 ? low_bits(length) / 2 + 1 : 0};
    return extend(field, &narrow);
}

static uint64_t insert_field(uint64_t field, uint64_t into, uint64_t start, uint64_t length) {
    if (start > 63) return into;
    const uint64_t mask = low_bits(length) << start;
    return (into & ~mask) | (field << start & mask);
}

static uint64_t leading_zeros(uint64_t a, const type_facts *t) {
    return (a & t->mask) == 0 ? t->bits : __builtin_clzll(a & t->mask) - (64 - t->bits);
}

static uint64_t highest_bit(const instruction *in, uint64_t a, const type_facts *t) {
    const uint64_t zeros = leading_zeros((a & t->sign) != 0 ? ~a : a, t);
    if (zeros == t->bits) return UINT32_MAX;
    return HAS(in, shiftamt) ? zeros : t->bits - 1 - zeros;
}

static inline uint64_t reversed(uint64_t a) {
    a = (a & 0x5555555555555555) << 1 | (a >> 1 & 0x5555555555555555);
    a = (a & 0x3333333333333333) << 2 | (a >> 2 & 0x3333333333333333);
    return __builtin_bswap64((a & 0x0F0F0F0F0F0F0F0F) << 4 | (a >> 4 & 0x0F0F0F0F0F0F0F0F));
}

static uint64_t nth_set_bit(uint32_t mask, uint32_t base, int32_t offset) {
    if (offset == 0) return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    int64_t left = offset > 0 ? offset : -(int64_t)offset;
    for (uint32_t at = base; at<32; at += offset> 0 ? 1 : -1) {
        if ((mask >> at & 1) && --left == 0) return at;
    }
    return UINT32_MAX;
}

/* Which of the eight bytes goes to place `i`; 8 more asks for its sign instead. */
static uint32_t byte_choice(const instruction *in, uint32_t selector, uint32_t i) {
    const uint32_t low = selector & 3;
    if (HAS(in, f4e)) return low + i;
    if (HAS(in, b4e)) return (low - i) & 7;
    if (HAS(in, rc8)) return low;
    if (HAS(in, ecl)) return MAX(i, low);
    if (HAS(in, ecr)) return MIN(i, low);
    if (HAS(in, rc16)) return (low & 1) * 2 + (i & 1);
    return selector >> 4 * i & 15;
}

static uint64_t permuted(const instruction *in, uint64_t a, uint64_t b, uint32_t selector) {
    const uint64_t bytes = b << 32 | (a & UINT32_MAX);
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t choice = byte_choice(in, selector, i);
        const uint64_t byte = bytes >> choice % 8 * 8 & 0xFF;
        result |= (choice < 8 ? byte : byte / 128 * 0xFF) << 8 * i;
    }
    return result;
}

static uint64_t look_up(uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
    uint64_t result = 0;
    for (int i = 0; i < 8; i++) {
        if (table >> i & 1) result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
    }
    return result;
}

LANEWISE(bitwise_and, (a & b))
LANEWISE(bitwise_or, a | b)
LANEWISE(bitwise_xor, a ^ b)
LANEWISE(bitwise_not, ~a)
LANEWISE(logical_not, (a & t.mask) == 0)
LANEWISE(logic_of_three, look_up(a, b, c, source_row(w, in, 3)[lane]))
LANEWISE(shift_left, (b & UINT32_MAX) > 63 ? 0 : a << (b & UINT32_MAX))
LANEWISE(shift_right, shift_right_by(a, (b & UINT32_MAX), &t))
LANEWISE(shift_funnel, funnel(in, a, b, c))
LANEWISE(field_extract, extract_field(a, b & 0xFF, c & 0xFF, &t))
LANEWISE(field_insert, insert_field(a, b, c & 0xFF, source_row(w, in, 3)[lane] & 0xFF))
LANEWISE(field_mask, low_bits(limited(in, b)) << limited(in, a))
LANEWISE(field_extend, extract_field(a, 0, limited(in, b), &t))
LANEWISE(count_ones, __builtin_popcountll((a & t.mask)))
LANEWISE(count_leading_zeros, leading_zeros(a, &t))
LANEWISE(find_highest, highest_bit(in, a, &t))
LANEWISE(find_nth, nth_set_bit(a, b, (int32_t)c))
LANEWISE(reverse, reversed(a) >> (64 - t.bits))
LANEWISE(permute, permuted(in, a, b, c))

const opcode bit_opcodes[] = {
    {"and", "pred|" BITS, "", "dss", bitwise_and, UNSET_AND},
    {"or", "pred|" BITS, "", "dss", bitwise_or, UNSET_OR},
    {"xor", "pred|" BITS, "", "dss", bitwise_xor, UNSET_BITWISE},
    {"not", "pred|" BITS, "", "ds", bitwise_not, UNSET_BITWISE},
    {"cnot", BITS, "", "ds", logical_not},
    {"lop3", "b32", "", "dsssi", logic_of_three, UNSET_BITWISE},
    {"shl", BITS, "", "dss", shift_left, UNSET_MOVES},
    {"shr", BITS "|" INTEGERS, "", "dss", shift_right, UNSET_MOVES},
    {"shf", "b32", "l|r clamp|wrap", "dsss", shift_funnel, UNSET_MOVES_2},
    {"bfe", "u32|u64|s32|s64", "", "dsss", field_extract, UNSET_MOVES},
    {"bfi", "b32|b64", "", "dssss", field_insert, UNSET_MOVES_2},
    {"bmsk", "b32", "clamp|wrap", "dss", field_mask},
    {"szext", "u32|s32", "clamp|wrap", "dss", field_extend, UNSET_MOVES},
    {"popc", "b32|b64", "", "ds", count_ones},
    {"clz", "b32|b64", "", "ds", count_leading_zeros},
    {"bfind", "u32|u64|s32|s64", "[shiftamt]", "ds", find_highest},
    {"fns", "b32", "", "dsss", find_nth},
    {"brev", "b32|b64", "", "ds", reverse, UNSET_MOVES},
    {"prmt", "b32", "[f4e|b4e|rc8|ecl|ecr|rc16]", "dsss", permute, UNSET_MOVES_2},
    {0},
};
