/* Comparisons and choices. */
#include "emulator/ptx/instructions/formats.h"
#include "emulator/ptx/instructions/lanewise.h"

/* A comparison is the set of outcomes for which it holds. That is the instruction's `detail`. */
enum { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

static inline uint64_t compare_integers(int64_t a, int64_t b) {
    return a < b ? LESS : a == b ? EQUAL : GREATER;
}

static inline uint64_t compare_floats(double a, double b) {
    return a < b ? LESS : a == b ? EQUAL : a > b ? GREATER : UNORDERED;
}

/* Any type, with `shift` choosing the element of a pair. */
static bool holds(const warp *w, const instruction *in, uint32_t lane, const type_facts *t,
                  int shift) {
    const uint64_t a = source_row(w, in, 0)[lane] >> shift, b = source_row(w, in, 1)[lane] >> shift;
    if (t->kind != KIND_FLOAT)
        return compare_integers(order_key(a, t), order_key(b, t)) & in->detail;
    return compare_floats(float_decode(a, t, HAS(in, ftz)), float_decode(b, t, HAS(in, ftz))) &
           in->detail;
}

static bool combine(const warp *w, const instruction *in, uint32_t lane, bool outcome) {
    if (in->source_count < 3) return outcome;
    const bool other = (source_row(w, in, 2)[lane] & 1) != in->sources[2].is_negated;
    return HAS(in, and) ? outcome && other : HAS(in, or) ? outcome || other : outcome != other;
}

/* A second predicate gets the opposite outcome, or that of the upper halves. */
static void set_predicates(warp *w, const instruction *in, lane_mask lanes) {
    const type_facts *t = type_of(in, 0);
    FOR_LANES(lane, lanes) {
        const bool first = holds(w, in, lane, t, 0);
        const bool second = element_bits(t) < t->bits ? holds(w, in, lane, t, 16) : !first;
        const bool outcomes[] = {combine(w, in, lane, first), combine(w, in, lane, second)};
        for (int i = 0; i < MIN(in->result_count, 2); i++) result_row(w, in, i)[lane] = outcomes[i];
    }
}

static void set_value(warp *w, const instruction *in, lane_mask lanes) {
    const type_facts *to = type_of(in, 0), *from = type_of(in, 1);
    const bool is_pair = element_bits(from) < from->bits;
    const uint64_t yes = to->kind == KIND_FLOAT ? float_encode(1, to, &(float_rules){0})
                         : is_pair              ? UINT16_MAX
                                                : to->mask;
    FOR_LANES(lane, lanes) {
        uint64_t result = combine(w, in, lane, holds(w, in, lane, from, 0)) ? yes : 0;
        if (is_pair && combine(w, in, lane, holds(w, in, lane, from, 16))) result |= yes << 16;
        result_row(w, in, 0)[lane] = result;
    }
}

static const char *prepare_comparison(instruction *in) {
    static const struct {
        modifier word;
        uint32_t outcomes;
    } relations[] = {
        {MODIFIER_eq, EQUAL},
        {MODIFIER_ne, LESS | GREATER},
        {MODIFIER_lt, LESS},
        {MODIFIER_le, LESS | EQUAL},
        {MODIFIER_gt, GREATER},
        {MODIFIER_ge, GREATER | EQUAL},
        {MODIFIER_lo, LESS},
        {MODIFIER_ls, LESS | EQUAL},
        {MODIFIER_hi, GREATER},
        {MODIFIER_hs, GREATER | EQUAL},
        {MODIFIER_equ, UNORDERED | EQUAL},
        {MODIFIER_neu, UNORDERED | LESS | GREATER},
        {MODIFIER_ltu, UNORDERED | LESS},
        {MODIFIER_leu, UNORDERED | LESS | EQUAL},
        {MODIFIER_gtu, UNORDERED | GREATER},
        {MODIFIER_geu, UNORDERED | GREATER | EQUAL},
        {MODIFIER_num, LESS | EQUAL | GREATER},
        {MODIFIER_nan, UNORDERED},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(relations); i++) {
        if (modifier_is_in(&in->modifiers, relations[i].word)) in->detail = relations[i].outcomes;
    }
    if (in->result_count == 2) in->execute = set_predicates;
    const bool combines = HAS(in, and) || HAS(in, or) || HAS(in, xor);
    return combines == (in->source_count == 3) ? NULL
                                               : "a third source goes with .and, .or or .xor";
}

static bool has_property(const instruction *in, uint64_t bits, const type_facts *t) {
    const int class = t->bits == 32 ? fpclassify(as_f32(bits)) : fpclassify(as_f64(bits));
    if (HAS(in, finite)) return class != FP_NAN && class != FP_INFINITE;
    if (HAS(in, infinite)) return class == FP_INFINITE;
    if (HAS(in, number)) return class != FP_NAN;
    if (HAS(in, notanumber)) return class == FP_NAN;
    return HAS(in, normal) ? class == FP_NORMAL || class == FP_ZERO : class == FP_SUBNORMAL;
}

static bool is_not_negative(const instruction *in, uint64_t c) {
    return in->types[1] == TYPE_s32 ? (int32_t)c >= 0
                                    : float_decode(c, type_of(in, 1), HAS(in, ftz)) >= 0;
}

LANEWISE(test_integers, order_key(a, &t) < order_key(b, &t)
                            ? detail & LESS
                            : (((a ^ b) & t.mask) == 0 ? detail / EQUAL : detail / GREATER) & 1)
LANEWISE(test_f32, (compare_floats(as_f32(a), as_f32(b)) & detail) != 0)
LANEWISE(test_f64, (compare_floats(as_f64(a), as_f64(b)) & detail) != 0)
LANEWISE(test_property, has_property(in, a, &t))
LANEWISE(choose, (c & 1) != 0 ? a : b)
LANEWISE(choose_by_sign, is_not_negative(in, c) ? a : b)

#define INTEGER_TESTS "eq|ne|lt|le|gt|ge|lo|ls|hi|hs"
#define FLOAT_TESTS "eq|ne|lt|le|gt|ge|equ|neu|ltu|leu|gtu|geu|num|nan"
#define FLOATS "f16|f16x2|bf16|bf16x2|f32|f64"
#define ANY BITS "|" INTEGERS "|f32|f64"

const opcode compare_opcodes[] = {
    {"setp", BITS "|" INTEGERS, INTEGER_TESTS, "ess", test_integers, .prepare = prepare_comparison},
    {"setp", "f32", FLOAT_TESTS, "ess", test_f32, .prepare = prepare_comparison},
    {"setp", "f64", FLOAT_TESTS, "ess", test_f64, .prepare = prepare_comparison},
    {"setp", BITS "|" INTEGERS, INTEGER_TESTS " and|or|xor", "essp", set_predicates,
     .prepare = prepare_comparison},
    {"setp", FLOATS, FLOAT_TESTS " [and|or|xor] [ftz]", "ess?p", set_predicates,
     .prepare = prepare_comparison},
    {"set", INTEGERS "|" FLOATS " " BITS "|" INTEGERS, INTEGER_TESTS " [and|or|xor]", "dss?p",
     set_value, .prepare = prepare_comparison},
    {"set", INTEGERS "|" FLOATS " " FLOATS, FLOAT_TESTS " [and|or|xor] [ftz]", "dss?p", set_value,
     .prepare = prepare_comparison},
    {"testp", "f32|f64", "finite|infinite|number|notanumber|normal|subnormal", "ds", test_property},
    {"selp", ANY, "", "dsss", choose, UNSET_MOVES_2},
    {"slct", ANY " s32|f32", "[ftz]", "dsss", choose_by_sign, UNSET_MOVES_2,
     .role = ROLE_FIRST_TYPE},
    {0},
};
