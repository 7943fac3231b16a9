/* The words that follow an opcode: types, state spaces and other modifiers. */
#ifndef SEAM_PTX_WORDS_H
#define SEAM_PTX_WORDS_H

#include "emulator/ptx/error.h"

typedef enum type_kind { KIND_BITS, KIND_UNSIGNED, KIND_SIGNED, KIND_FLOAT } type_kind;

/* name, bits, kind, and for floats the bits of the exponent and the mantissa */
/* clang-format off */
#define TYPES(X) \
    X(none, 0, BITS, 0, 0) X(pred, 1, BITS, 0, 0) X(b8, 8, BITS, 0, 0) X(b16, 16, BITS, 0, 0) \
    X(b32, 32, BITS, 0, 0) X(b64, 64, BITS, 0, 0) X(u8, 8, UNSIGNED, 0, 0) \
    X(u16, 16, UNSIGNED, 0, 0) X(u32, 32, UNSIGNED, 0, 0) X(u64, 64, UNSIGNED, 0, 0) \
    X(s8, 8, SIGNED, 0, 0) X(s16, 16, SIGNED, 0, 0) X(s32, 32, SIGNED, 0, 0) \
    X(s64, 64, SIGNED, 0, 0) X(f16, 16, FLOAT, 5, 10) X(f16x2, 32, FLOAT, 5, 10) \
    X(bf16, 16, FLOAT, 8, 7) X(bf16x2, 32, FLOAT, 8, 7) X(tf32, 32, FLOAT, 8, 10) \
    X(f32, 32, FLOAT, 8, 23) X(f64, 64, FLOAT, 11, 52)
/* clang-format on */

typedef enum type_name {
#define X(name, ...) TYPE_##name,
    TYPES(X)
#undef X
        TYPE_COUNT
} type_name;

typedef struct type_facts {
    const char *name;
    uint64_t mask; /* its bits */
    uint64_t sign; /* the sign bit of a signed integer, or 0 */
    type_kind kind;
    uint8_t bits, exponent_bits, mantissa_bits;
} type_facts;

extern const type_facts types[TYPE_COUNT];

/* TYPE_none if `word` names none. */
type_name type_find(const char *word);

static inline uint64_t low_bits(uint64_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

/* A register's upper bits are arbitrary. This gives the 64-bit integer that the lower ones mean. */
static inline uint64_t extend(uint64_t value, const type_facts *type) {
    return ((value & type->mask) ^ type->sign) - type->sign;
}

/* The modifiers that some instruction acts on. The table of opcodes allows others too, such as
 * cache hints, which change no result. */
/* clang-format off */
#define MODIFIERS(X) \
    X(global) X(shared) X(local) X(param) X(const) X(to) X(v2) X(v4) X(rn) X(rna) X(rz) X(rm) \
    X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(ftz) X(sat) X(satfinite) X(relu) X(approx) X(NaN) X(lo) \
    X(hi) X(wide) X(cc) X(l) X(clamp) X(shiftamt) X(f4e) X(b4e) X(rc8) X(ecl) X(ecr) X(rc16) \
    X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(ls) X(hs) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) \
    X(num) X(nan) X(finite) X(infinite) X(number) X(notanumber) X(normal) X(and) X(or) X(xor) \
    X(add) X(inc) X(dec) X(min) X(max) X(exch) X(cas) X(popc) X(volatile) X(relaxed) X(acquire) \
    X(release) X(acq_rel) X(cta) X(proxy) X(up) X(down) X(bfly) X(all) X(any) X(uni) X(ballot) \
    X(arrive) X(aligned) X(arrive_drop) X(parity) X(noinc) X(cache_hint) X(trans) X(a) X(b) \
    X(col) X(m8n8k4) X(m8n8k16) X(m16n8k4) X(m16n8k8) X(m16n8k16) X(m16n8k32) X(m16n16k16) \
    X(m16n16k8) X(m32n8k16) X(m8n32k16) X(x2) X(x4)
/* clang-format on */

typedef enum modifier {
#define X(name) MODIFIER_##name,
    MODIFIERS(X)
#undef X
        MODIFIER_COUNT
} modifier;

typedef struct modifier_set {
    uint64_t bits[(MODIFIER_COUNT + 63) / 64];
} modifier_set;

/* Does nothing for a word that no instruction acts on. */
void modifier_add(modifier_set *set, const char *word);

static inline bool modifier_is_in(const modifier_set *set, modifier which) {
    return set->bits[which / 64] >> which % 64 & 1;
}

typedef enum space { SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_PARAM } space;

#endif
