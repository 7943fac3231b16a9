/* scan_by_key: a scan that goes back to its seed at each head bit. The keys are read once, and
 * the values little more than once unless runs are as long as chunks. */
#include "blocks/keyed.cl"

#include "blocks/tile.cl"

enum { STORES_TILE = true };

INLINE partial sweep(const task *t, tile x, partial running, long from, long to) {
    return pair(scan_range(t, x, running.value, from, to), running.heads);
}

#include "blocks/sweep_passes.cl"
