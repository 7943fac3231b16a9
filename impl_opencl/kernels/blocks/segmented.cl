/* Partial results of a fold that starts afresh at certain places, its heads. */
#include "accumulator.cl"

/* The value since the last head, and how many heads there have been. */
DEFINE_PAIR(heads)

INLINE partial identity(const task *t) { return pair(neutral(t), 0); }
INLINE partial element(const task *t, long i, long stop) { return pair(load_input(t, i, stop), 0); }

INLINE partial join(const task *t, partial a, partial b) {
    return pair(b.heads != 0 ? b.value : combine(t, a.value, b.value), a.heads + b.heads);
}

INLINE partial join_components(const task *t, partial x) {
    return pair(JOIN_COMPONENTS(x.value, combine, t), x.heads);
}
