/* Partial results that are nothing but an accumulator. */
#include "accumulator.cl"

typedef acc partial;

INLINE partial identity(const task *t) { return acc_from_bits(t->params.identity); }
INLINE partial join(const task *t, partial a, partial b) { return combine(t, a, b); }
INLINE partial element(const task *t, long i) { return load_input(t, i); }
