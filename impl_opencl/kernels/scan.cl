/* scan: total each chunk, scan the totals, then sweep each chunk from its carry.
 * That is two reads and one write per element, with no work-group waiting for another. */
#include "blocks/plain.cl"

#include "blocks/tile.cl"
#include "blocks/total_chunks.cl"
#include "blocks/vector.cl"

enum { STORES_TILE = true };

INLINE partial seeded(const task *t) { return seed(t); }
INLINE partial lift(const task *t, long i, acc value) { return value; }

INLINE partial sweep(const task *t, tile x, partial running, long from, long to) {
#ifdef VECTOR
    VECTOR carry = running;
    for (; from + 8 <= to; from += 8) scan_eight(t, from, 0, &carry);
    running = carry.s0;
#endif
    HOT_LOOP
    for (long i = from; i < to; i++) running = scan_element(t, x, i, running);
    return running;
}

#include "blocks/sweep_passes.cl"
