/* Partial results that are nothing but an accumulator. */
#include "accumulator.cl"

typedef acc partial;

INLINE partial identity(const task *t) { return neutral(t); }
INLINE partial join(const task *t, partial a, partial b) { return combine(t, a, b); }
INLINE partial join_components(const task *t, partial x) { return JOIN_COMPONENTS(x, combine, t); }
INLINE partial element(const task *t, long i, long stop) { return load_input(t, i, stop); }
