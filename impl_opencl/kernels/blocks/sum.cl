/* Partial results that are wrapping 64-bit sums: counts, offsets and hashes. */
#include "task.cl"

typedef ulong partial;

INLINE partial identity(const task *t) { return 0; }
INLINE partial join(const task *t, partial a, partial b) { return a + b; }
INLINE bool commutes(const task *t) { return true; }
