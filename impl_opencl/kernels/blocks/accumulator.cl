/* The type `acc` that a fold computes in: how elements become one, and how two combine.
 * An element is mapped once, as it is loaded; partial results are only ever combined. */
#include "../params/fold.h"
typedef fold_params params;
#include "task.cl"

#ifdef INTEGER
/* Always unsigned, so that it wraps. Signed elements are sign-extended. */
typedef INTEGER acc;

INLINE acc acc_from_bits(ulong bits) { return bits; }
INLINE bool holds_nan(acc x) { return false; }

INLINE acc load_input(const task *t, long i) {
    const format f = t->input.format;
    const ulong bits = load_bits(t->input, i);
    return t->params.truth ? magnitude(f, bits) != 0 : (bits ^ f.sign) - f.sign;
}

INLINE void store_output(const task *t, long i, acc x) { store_bits(t->output, i, x); }

INLINE bool less(const task *t, acc a, acc b) {
    const acc flip = t->output.format.sign != 0 ? (acc)1 << (8 * sizeof(acc) - 1) : 0;
    return (a ^ flip) < (b ^ flip);
}
#else
#include "number.cl"
typedef number acc;

INLINE acc acc_from_bits(ulong bits) { return number_from_bits(bits); }

INLINE acc load_input(const task *t, long i) {
    const acc x = load_number(t->input, i);
    return t->params.replaces_nan && holds_nan(x) ? acc_from_bits(t->params.nan_value) : x;
}

INLINE void store_output(const task *t, long i, acc x) { store_number(t->output, i, x); }

#if !COMPLEX
INLINE bool less(const task *t, acc a, acc b) { return a < b; }
#endif
#endif

#if COMPLEX
INLINE acc combine(const task *t, acc a, acc b) { return a + b; }
#else
INLINE bool more_extreme(const task *t, acc a, acc b) {
    return t->params.combine == COMBINE_MIN ? less(t, a, b) : less(t, b, a);
}

INLINE acc combine(const task *t, acc a, acc b) {
    if (t->params.combine == COMBINE_SUM) return a + b;
    if (t->params.combine == COMBINE_PRODUCT) return a * b;
    if (t->params.combine == COMBINE_LAST_NONZERO) return b != 0 ? b : a;
    const bool nan_decides = holds_nan(t->params.nan_loses ? a : b);
    return nan_decides || more_extreme(t, b, a) ? b : a;
}
#endif

/* Defines `partial` as an accumulator and a long, and pair() to make one. The padding is a member,
 * since Oclgrind takes a copy of hidden padding for a use of uninitialised bytes, and Rusticl
 * miscompiles a packed struct. */
#if ACC_BYTES == 4
#define PAIR_PADDING uint padding;
#elif ACC_BYTES == 8
#define PAIR_PADDING
#else
#define PAIR_PADDING ulong padding;
#endif
#define DEFINE_PAIR(count)                                                                         \
    typedef struct {                                                                               \
        acc value;                                                                                 \
        PAIR_PADDING                                                                               \
        long count;                                                                                \
    } partial;                                                                                     \
    INLINE partial pair(acc value, long count) { return (partial){.value = value, .count = count}; }

INLINE bool commutes(const task *t) { return t->params.combine != COMBINE_LAST_NONZERO; }
INLINE acc seed(const task *t) { return acc_from_bits(t->params.seed); }
