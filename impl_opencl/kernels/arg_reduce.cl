/* arg_reduce: a reduction of (value, index) pairs. Ties go to the lower index, which makes the
 * join commute, so the elements can be read in whatever order memory likes. */
#include "blocks/accumulator.cl"

DEFINE_PAIR(index)

INLINE partial identity(const task *t) { return pair(acc_from_bits(t->params.identity), LONG_MAX); }

INLINE bool beats(const task *t, acc a, acc b) {
    return more_extreme(t, a, b) || (holds_nan(a) && !holds_nan(b));
}

INLINE partial join(const task *t, partial a, partial b) {
    const bool second =
        b.index < a.index ? !beats(t, a.value, b.value) : beats(t, b.value, a.value);
    return pair(second ? b.value : a.value, second ? b.index : a.index);
}

INLINE partial element(const task *t, long i) {
    const acc value = load_input(t, i);
    return t->params.nan_loses && holds_nan(value) ? identity(t) : pair(value, i);
}

/* Pairs do not vectorise, but this does, and it spares a CPU nearly every tile. */
INLINE bool any_beats(const task *t, partial best, long from, long to) {
    if (best.index == LONG_MAX) return true;
    int found = 0;
    HOT_LOOP
    for (long i = from; i < to; i++) {
        const acc value = load_input(t, i);
        found |= beats(t, value, best.value) && !(t->params.nan_loses && holds_nan(value));
    }
    return found;
}
#define MAY_CHANGE any_beats

INLINE void finish(const task *t, partial best) {
    store_output(t, 0, best.value);
    store_bits(t->side_output, 0, best.index);
}

#include "blocks/reduce_passes.cl"
