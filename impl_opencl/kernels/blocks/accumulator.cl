/* The type `acc` that a fold computes in: how elements become one, and how two combine.
 * An element is mapped once, as it is loaded; partial results are only ever combined. */
#include "../params/fold.h"
typedef fold_params params;
#include "words.cl"

#ifdef REAL_BYTES
#include "number.cl"
#endif

#ifndef REAL_BYTES
/* Always unsigned, so that it wraps. Signed elements are sign-extended. */
#define INTEGER
typedef words acc;
typedef word component;

INLINE acc acc_from_bits(ulong bits) { return (word)bits; }

INLINE acc load_mapped(const task *t, long i, int count) {
    const format f = t->input.format;
    const words bits = load_words(t->input, i, count);
    if (t->params.truth)
        return (bits & (word)magnitude(f, all_ones(f))) != (acc)0 ? (acc)1 : (acc)0;
    const int spare = f.sign != 0 ? 8 * (sizeof(word) - f.size) : 0;
    return AS_WORDS(AS_SIGNED(bits << spare) >> spare);
}

INLINE void store_acc(stream s, long i, int count, acc x) { store_words(s, i, count, x); }

INLINE mask less(const task *t, acc a, acc b) {
    return t->output.format.sign != 0 ? AS_SIGNED(a) < AS_SIGNED(b) : a < b;
}
#elif COMPLEX
typedef number acc;

INLINE acc acc_from_bits(ulong bits) { return number_from_bits(bits); }

INLINE acc load_mapped(const task *t, long i, int count) {
    const acc x = load_number(t->input, i);
    return t->params.replaces_nan && any(isnan(x)) ? acc_from_bits(t->params.nan_value) : x;
}

INLINE void store_acc(stream s, long i, int count, acc x) { store_number(s, i, x); }
#else
#include "reals.cl"
typedef reals acc;
typedef real component;

INLINE acc acc_from_bits(ulong bits) { return real_from_bits(bits); }

INLINE acc load_mapped(const task *t, long i, int count) {
    const acc x = load_reals(t->input, i, count);
    if (!t->params.replaces_nan) return x;
    return x != x ? acc_from_bits(t->params.nan_value) : x;
}

INLINE void store_acc(stream s, long i, int count, acc x) { store_reals(s, i, count, x); }
INLINE mask less(const task *t, acc a, acc b) { return a < b; }
#endif

#if COMPLEX
INLINE acc combine(const task *t, acc a, acc b) { return a + b; }
#else
INLINE acc combine(const task *t, acc a, acc b) {
    if (t->params.combine == COMBINE_SUM) return a + b;
    if (t->params.combine == COMBINE_PRODUCT) return a * b;
    if (t->params.combine == COMBINE_LAST_NONZERO) return b != (acc)0 ? b : a;
    const acc extreme = (t->params.combine == COMBINE_MIN ? less(t, b, a) : less(t, a, b)) ? b : a;
    const acc decider = t->params.nan_loses ? a : b;
    return decider != decider ? b : extreme;
}
#endif

INLINE bool commutes(const task *t) { return t->params.combine != COMBINE_LAST_NONZERO; }
INLINE acc neutral(const task *t) { return acc_from_bits(t->params.identity); }
INLINE acc seed(const task *t) { return acc_from_bits(t->params.seed); }

/* What lies at position `i`. Any components from `stop` on are the identity. */
INLINE acc load_input(const task *t, long i, long stop) {
    const int count = filled(t, i, stop);
    const acc x = load_mapped(t, i, count);
    if (ALONG == 1 || count == ALONG) return x;
    return is_padding(count) ? neutral(t) : x;
}

/* Stores one result for each of the work-item's lines. */
INLINE void store_result(const task *t, long i, acc x) { store_acc(t->output, i, own_lines(t), x); }

/* Defines `partial` as an accumulator and a long, and pair() to make one. The padding is a member,
 * since Oclgrind takes a copy of hidden padding for a use of uninitialised bytes, and Rusticl
 * miscompiles a packed struct. */
#if ACC_BYTES == 4
#define PAIR_PADDING uint padding;
#elif ACC_BYTES == 16
#define PAIR_PADDING ulong padding;
#else
#define PAIR_PADDING
#endif
#define DEFINE_PAIR(count)                                                                         \
    typedef struct {                                                                               \
        acc value;                                                                                 \
        PAIR_PADDING                                                                               \
        long count;                                                                                \
    } partial;                                                                                     \
    INLINE partial pair(acc value, long count) { return (partial){.value = value, .count = count}; }
