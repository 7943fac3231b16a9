/* scan: total each chunk, scan the totals, then sweep each chunk from its carry.
 * That is two reads and one write per element, with no work-group waiting for another. */
#include "blocks/plain.cl"

INLINE uint heads_at(const task *t, long i) { return 0; }

#include "blocks/tile.cl"
#include "blocks/total_chunks.cl"

enum { STORES_TILE = true };

INLINE partial seeded(const task *t) { return seed(t); }
INLINE partial lift(const task *t, long i, acc value) { return value; }

INLINE partial sweep(const task *t, tile x, partial running, long from, long to) {
    return scan_range(t, x, running, from, to);
}

#include "blocks/sweep_passes.cl"
