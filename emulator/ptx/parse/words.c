#include "emulator/ptx/parse/words.h"

#define MASK(bits) ((bits) == 64 ? UINT64_MAX : (UINT64_C(1) << (bits) % 64) - 1)

const type_facts types[TYPE_COUNT] = {
#define X(name, bits, kind, exponent, mantissa)                                                    \
    {#name,    MASK(bits), KIND_##kind == KIND_SIGNED ? MASK(bits) / 2 + 1 : 0, KIND_##kind, bits, \
     exponent, mantissa},
    TYPES(X)
#undef X
};

type_name type_find(const char *word) {
    for (type_name type = TYPE_pred; type < TYPE_COUNT; type++) {
        if (strcmp(types[type].name, word) == 0) return type;
    }
    return TYPE_none;
}

void modifier_add(modifier_set *set, const char *word) {
    static const char *const names[] = {
#define X(name) #name,
        MODIFIERS(X)
#undef X
    };
    if (g_str_has_prefix(word, "L2::")) word += strlen("L2::");
    for (int i = 0; i < MODIFIER_COUNT; i++) {
        if (strcmp(names[i], word) == 0) set->bits[i / 64] |= UINT64_C(1) << i % 64;
    }
}
